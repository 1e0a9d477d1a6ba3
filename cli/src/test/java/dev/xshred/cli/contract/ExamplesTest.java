package dev.xshred.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** The example contracts and their documents. */
class ExamplesTest {
    private static final Path CONTRACTS = Path.of("..", "contracts");

    @ParameterizedTest
    @CsvSource({
        "credit-application, /application/0/received_at, 2025-03-05T",
        "credit-application, /employment/0/annual_income, 50406",
        "credit-application, /address/1/city, Mockford",
        "ubl-invoice, /invoice/0/document, invoice.xml",
        "ubl-invoice, /invoice_line/1/item, Installation",
        "ubl-invoice, /invoice_sub_line/1/enclosing_line_id, 2.1",
        "camt053, /bank_entry/1/signed_amount, -12.5",
        "camt053, /bank_entry/1/booked_at, 2025-03-05T16:00",
        "camt053, /bank_transaction/0/debtor, Example Buyer",
        "marcxml, /marc_record/1/title, Fyr og sjømerker",
        "marcxml, /marc_data_field/0/indicator_2, ' '",
        "marcxml, /marc_subfield/2/content, a year by the hour",
        "junit, /test_suite/1/enclosing_suite_no, 1",
        "junit, /test_suite_property/1/value, linux",
        "junit, /test_case/1/outcome, failed",
        "junit, /test_result/1/message, not published yet",
    })
    void anExampleContractReadsItsDocument(String example, String cell, String value) {
        Run run = Run.xshred("rows", "--contract", CONTRACTS.resolve(example + ".json"), CONTRACTS.resolve(example));

        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(JsonMapper.shared().readTree(run.out()).at("/tables" + cell).asString())
                .startsWith(value);
    }
}
