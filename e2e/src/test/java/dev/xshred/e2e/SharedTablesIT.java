package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.demo.DemoSource;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two contracts in the Python extractor's format fill the same application, contact and score tables. */
class SharedTablesIT {
    private static final String OLD_FORMAT = """
            {
              "source_table": "%1$s_inbox", "source_column": "body", "source_application_table": "%1$s",
              "target_schema": "lending",
              "table_insertion_order": ["app_base", "app_contact_base", "app_%1$s", "scores"],
              "element_filtering": { "filter_rules": [
                { "element_type": "contact", "xml_child_path": "%2$s/person",
                  "required_attributes": { "con_id": true, "role": ["MAIN"] } } ] },
              "mappings": [
                { "xml_path": "/Provenir/Request", "xml_attribute": "ID", "mapping_type": "identity_insert",
                  "target_table": "app_base", "target_column": "app_id", "data_type": "int" },
                { "xml_path": "%2$s", "xml_attribute": "opened",
                  "target_table": "app_base", "target_column": "opened", "data_type": "%3$s" },
                { "xml_path": "%2$s", "xml_attribute": "amount",
                  "target_table": "app_base", "target_column": "%1$s_amount", "data_type": "int" },
                { "xml_path": "%2$s", "xml_attribute": "amount",
                  "target_table": "app_%1$s", "target_column": "amount", "data_type": "decimal" },
                { "xml_path": "%2$s/person", "xml_attribute": "con_id", "mapping_type": "identity_insert",
                  "target_table": "app_contact_base", "target_column": "con_id", "data_type": "int" },
                { "xml_path": "%2$s/person", "xml_attribute": "first_name",
                  "target_table": "app_contact_base", "target_column": "first_name", "data_type": "string" },
                { "xml_path": "%2$s", "xml_attribute": "score", "mapping_type": "add_score(%1$s)",
                  "target_table": "scores", "target_column": "", "data_type": "int" }
              ]
            }
            """;

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void eachPipelineKeepsItsOwnRowsAndCannotTakeTheOthers() throws SQLException {
        Database target = pipelines.newDatabase();
        TestPipeline cards = pipeline("card", "date", target);
        TestPipeline loans = pipeline("loan", "datetime", target);
        List<TestPipeline> both = List.of(cards, loans);
        // Both sources number their rows from 1, and both sinks start at once on an empty schema.
        cards.write(1, 100, row -> application("card", row, row, 0));
        loans.write(1, 100, row -> application("loan", 1_000 + row, 1_000 + row, 0));
        // Each has a column that the other lacks, which an imported contract adds only when it is asked to.
        both.forEach(pipeline -> pipeline.withTarget("auto.evolve", "true").deploy());
        both.forEach(TestPipeline::awaitLedger);

        cards.write(1, 50, row -> application("card", row, row, 1));
        loans.write(51, 100, row -> application("loan", 1_000 + row, 1_000 + row, 1));
        both.forEach(TestPipeline::awaitLedger);
        Map<String, List<String>> cleanCards = cards.cleanRun();
        Map<String, List<String>> cleanLoans = loans.cleanRun();

        loans.write(101, application("loan", 7, 1_101, 0));
        loans.write(102, application("loan", 1_102, 8, 0));
        loans.awaitLedger();

        assertThat(target.query("SELECT source_key, code, table_name FROM lending.xshred_findings ORDER BY 1"))
                .containsExactly("101|key_taken|app_base", "102|key_taken|app_contact_base");
        assertHolds(cards, cleanCards, cleanLoans);
        assertHolds(loans, cleanLoans, cleanCards);
    }

    private TestPipeline pipeline(String product, String dateType, Database target) throws SQLException {
        Contract contract =
                Contracts.load(OLD_FORMAT.formatted(product, "/Provenir/Request/CustData/" + product, dateType));
        return pipelines.create(contract, DemoSource.Storage.TEXT, pipelines.newDatabase(), target);
    }

    private static String application(String product, long id, long contact, int revision) {
        return """
                <Provenir><Request ID="%2$d"><CustData><%1$s opened="2024-03-05" amount="%4$d" score="%5$d">
                <person con_id="%3$d" role="MAIN" first_name="Person %3$d.%5$d"/></%1$s></CustData></Request></Provenir>
                """.formatted(product, id, contact, 10 * id + revision, 700 + revision);
    }

    /** Each table has every row of the pipeline's clean run, and beside them only as many as the other's. */
    private static void assertHolds(
            TestPipeline pipeline, Map<String, List<String>> own, Map<String, List<String>> others)
            throws SQLException {
        assertThat(pipeline.tables())
                .hasSize(4)
                .allSatisfy((table, rows) -> assertThat(rows)
                        .containsAll(own.get(table))
                        .hasSize(100 + others.getOrDefault(table, List.of()).size()));
    }
}
