package dev.xshred.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.pipeline.demo.CreditApplications.Flaw;
import dev.xshred.pipeline.demo.CreditApplications.Size;
import dev.xshred.pipeline.demo.DemoSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From a source table, through Kafka, to related tables. */
class PipelineIT {
    private static final CreditApplications APPLICATIONS = new CreditApplications(11, Size.SMALL);

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void aBadDocumentIsRejectedAloneWithItsXmlAndTheTasksRunOn() throws SQLException {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        pipeline.write(1, APPLICATIONS.document(1, 0));
        pipeline.deploy().awaitLedger();
        pipeline.target().execute("ALTER TABLE applicant ADD CHECK (name <> 'Refused Value')");
        String refused = APPLICATIONS.document(40, 0).replace("Applicant 40-A", "Refused Value");
        String cutOff = APPLICATIONS.flawed(10, 0, Flaw.CUT_OFF);

        pipeline.write(2, 100, id -> switch ((int) id) {
            case 10 -> cutOff;
            case 20 -> APPLICATIONS.flawed(id, 0, Flaw.POSTCODE_TOO_LONG);
            case 30 -> null;
            case 40 -> refused;
            default -> APPLICATIONS.document(id, 0);
        });
        pipeline.awaitLedger();

        assertThat(pipeline.target().query("SELECT source_key, code FROM xshred_findings ORDER BY 1"))
                .containsExactly("10|malformed", "20|too_long", "30|no_document", "40|refused");
        assertThat(pipeline.ledger(ledger -> ledger.kept("10")).orElseThrow().xml())
                .isEqualTo(Xml.of(cutOff));
        assertThat(pipeline.ledger(ledger -> ledger.kept("40")).orElseThrow().xml())
                .isEqualTo(Xml.of(refused));
        assertThat(pipeline.target().query("SELECT COUNT(*) FROM application")).containsExactly("96");
        assertThat(pipeline.target().query("SELECT * FROM application WHERE application_id IN (10, 20, 30, 40)"))
                .isEmpty();
        assertThat(pipeline.connect().status(pipeline.pipeline().sinkName()))
                .hasValueSatisfying(status -> assertThat(status.isRunning()).isTrue());
        assertThat(pipelines.stack().worker().server().log().lines())
                .noneMatch(line -> line.contains("Refused Value")
                        || line.contains("ask at the desk")
                        || line.contains(SharedStack.PASSWORD));
    }

    @Test
    void changedSourceRowsReplaceTheirRows() throws SQLException {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        pipeline.write(1, 200, id -> APPLICATIONS.document(id, 0));
        pipeline.write(7, APPLICATIONS.flawed(7, 0, Flaw.IMPOSSIBLE_DATE));
        pipeline.deploy().awaitLedger();
        var before = pipeline.tables();

        pipeline.write(1, 100, id -> APPLICATIONS.document(id, 1));
        pipeline.write(51, 250, id -> APPLICATIONS.document(id, 2));
        pipeline.awaitLedger();

        assertThat(pipeline.tables()).isNotEqualTo(before);
        assertThat(pipeline.count(Status.LOADED)).isEqualTo(250);
        assertThat(pipeline.count(Status.REJECTED)).isZero();
        pipeline.assertSameAsCleanRun();
    }

    @Test
    void bytesKeepTheirOwnEncodingAndALargeDocumentGetsThrough() throws SQLException {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract(), DemoSource.Storage.FILES);
        try (DemoSource table = pipeline.openSourceTable()) {
            table.put("latin.xml", Xml.of(named(1, "ISO-8859-1").getBytes(ISO_8859_1)));
            table.put("wide.xml", Xml.of(named(2, "UTF-16").getBytes(UTF_16)));
            var noise = new byte[2_000_000];
            new Random(1).nextBytes(noise);
            String comment = "<!--" + HexFormat.of().formatHex(noise) + "-->";
            table.put("large.xml", Xml.of((named(3, "ISO-8859-1") + comment).getBytes(ISO_8859_1)));
            table.commit();
        }

        pipeline.deploy().awaitLedger();

        assertThat(pipeline.target().query("SELECT name FROM applicant WHERE role = 'PRIMARY' ORDER BY 1"))
                .containsExactly("Größe 1-A", "Größe 2-A", "Größe 3-A");
    }

    @Test
    void aWorkerKilledHalfWayResumesToTheSameTables() throws SQLException {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        int all = Integer.getInteger("kill.documents", 4_000);
        pipeline.write(1, all / 2, id -> APPLICATIONS.document(id, 0));
        pipeline.deploy().awaitLedger();
        // The lock holds the sink in the middle of a transaction, with parents written and their scores not.
        try (Connection blocker = pipeline.target().settings().open();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("LOCK TABLE score IN SHARE MODE");
            pipeline.write(all / 2 - 499, all, id -> APPLICATIONS.document(id, 1));
            pipeline.eventually(() -> assertThat(pipeline.target()
                            .query("SELECT pid FROM pg_locks WHERE relation = 'score'::regclass AND NOT granted"))
                    .isNotEmpty());
            pipelines.stack().worker().server().kill();
        }
        assertThat(pipeline.target().query("SELECT COUNT(*) FROM application"))
                .containsExactly(Integer.toString(all / 2));
        pipelines.stack().worker().server().start();
        pipeline.awaitLedger();

        assertThat(pipeline.count(Status.LOADED)).isEqualTo(all);
        pipeline.assertSameAsCleanRun();
    }

    private static String named(long id, String encoding) {
        return "<?xml version='1.0' encoding='" + encoding + "'?>"
                + APPLICATIONS.document(id, 0).replace("Applicant ", "Größe ");
    }
}
