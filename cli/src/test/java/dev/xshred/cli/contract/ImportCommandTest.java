package dev.xshred.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportCommandTest {
    private static final String OLD = """
            { "source_table": "inbox", "source_column": "body", "source_application_table": "loan",
              "enum_mappings": { "colour": { "R": "red" } },
              "mappings": [
                { "xml_path": "/Provenir/Request/CustData/loan", "xml_attribute": "state", "required": true,
                  "target_table": "app_base", "target_column": "state", "data_type": "string", "data_length": 2 } ] }
            """;

    private final Path folder;

    ImportCommandTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void printsAContractThatGivesTheSameRowsAndItsNotesApart() throws IOException {
        Path old = file("old.json", OLD);

        Run run = Run.xshred("import", old);

        assertThat(run.status()).isZero();
        assertThat(run.err().lines()).hasSize(2).allMatch(line -> line.startsWith("ignored: "));
        assertThat(run.out()).contains("\"state\": { \"from\": \"$loan/@state\", \"type\": \"text(2)\" }\n");
        assertThat(rows(file("new.json", run.out()), "UT"))
                .isEqualTo(rows(old, "UT"))
                .contains("\"state\":\"UT\"");
    }

    @Test
    void aLenientContractLoadsWhatTheStrictOneRejects() throws IOException {
        Path old = file("old.json", OLD);
        Path lenient = file("new.json", Run.xshred("import", old, "--lenient").out());

        assertThat(rows(old, "Utah")).contains("\"status\":\"rejected\"");
        assertThat(rows(lenient, "Utah")).contains("\"status\":\"ok\"", "\"state\":\"Ut\"", "too_long");
    }

    @Test
    void printsNothingThatWouldNotLoad() throws IOException {
        String misfit = OLD.replace("\"required\": true", "\"mapping_type\": \"enum\", \"enum_name\": \"colour\"");

        Run run = Run.xshred("import", file("old.json", misfit));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("old.json", "red does not fit text(2)");
    }

    @Test
    void refusesANativeContract() {
        Run run = Run.xshred("import", Path.of("..", "contracts", "junit.json"));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("native contract already");
    }

    private String rows(Path contract, String state) throws IOException {
        String xml = "<Provenir><Request ID='1'><CustData><loan state='%s'/></CustData></Request></Provenir>";
        return Run.xshred("rows", "--contract", contract, file("a.xml", xml.formatted(state)))
                .out();
    }

    private Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }
}
