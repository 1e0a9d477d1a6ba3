package dev.xshred.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.cli.demo.CreditApplications.Flaw;
import dev.xshred.cli.demo.CreditApplications.Size;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

/** The example contracts, their documents, and the documents that the demo invents. */
class ExamplesTest {
    private static final Path CONTRACTS = Path.of("..", "contracts");

    private final Shredder shredder =
            new Shredder(Contracts.load(CONTRACTS.resolve("credit-application.json")), Limits.DEFAULT);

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

    @ParameterizedTest
    @EnumSource
    void inventedDocumentsAreValidAndRepeatable(Size size) {
        for (int id = 1; id <= 20; id++) {
            String xml = new CreditApplications(7, size).document(id, 0);

            assertThat(shred(xml)).isNotInstanceOf(RowSet.Rejected.class);
            assertThat(xml)
                    .isEqualTo(new CreditApplications(7, size).document(id, 0))
                    .isNotEqualTo(new CreditApplications(7, size).document(id, 1))
                    .isNotEqualTo(new CreditApplications(8, size).document(id, 0));
        }
    }

    @Test
    void aProductionSizedDocumentIsNearlyAllUnread() {
        String xml = new CreditApplications(7, Size.PRODUCTION).document(1, 0);

        assertThat(xml.length()).isBetween(190_000, 215_000);
        assertThat(xml.indexOf("<bureauReport>") / (double) xml.length()).isBetween(0.029, 0.031);
    }

    @ParameterizedTest
    @CsvSource({
        "CUT_OFF, malformed",
        "POSTCODE_TOO_LONG, too_long",
        "IMPOSSIBLE_DATE, invalid",
        "UNKNOWN_PRODUCT, unknown_code"
    })
    void eachFlawIsRejectedForItsOwnReason(Flaw flaw, String code) {
        RowSet rows = shred(new CreditApplications(7, Size.SMALL).flawed(1, 0, flaw));

        assertThat(rows).isInstanceOf(RowSet.Rejected.class);
        assertThat(rows.findings()).extracting(Finding::code).containsExactly(code);
    }

    private RowSet shred(String xml) {
        return shredder.shred(new Document("1", Xml.of(xml)));
    }
}
