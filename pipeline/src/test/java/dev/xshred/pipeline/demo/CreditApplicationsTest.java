package dev.xshred.pipeline.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.pipeline.demo.CreditApplications.Flaw;
import dev.xshred.pipeline.demo.CreditApplications.Size;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CreditApplicationsTest {
    private final Shredder shredder =
            new Shredder(Contracts.load(Path.of("..", "contracts", "credit-application.json")), Limits.DEFAULT);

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
