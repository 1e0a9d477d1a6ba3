package dev.xshred.engine.reading;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredding;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Keeps the reference, the JSON Schema and the reader in step. */
class ManualTest {
    private static final Path REFERENCE = Path.of("../docs/contracts.md");
    private static final Path SCHEMA = Path.of("../contracts/contract.schema.json");
    private static final Pattern EXAMPLE =
            Pattern.compile("```json\n([^`]*)```\\s*```xml\n([^`]*)```\\s*```text\n([^`]*)```");

    @Test
    void everyExampleGivesTheRowsShown() throws IOException {
        for (Path page : List.of(REFERENCE, Path.of("../README.md"))) {
            assertThat(examples(page)).isNotEmpty();
            for (MatchResult example : examples(page)) {
                assertThat(Shredding.lines(Contracts.load(example.group(1)), example.group(2)))
                        .isEqualTo(
                                example.group(3).replaceAll(" +", " ").lines().toList());
            }
        }
        assertThat(examples(REFERENCE)).hasSize(Files.readString(REFERENCE).split("```json", -1).length - 1);
    }

    @Test
    void theSchemaListsTheKeysThatTheReaderKnowsAndTheReferenceNamesThem() throws IOException {
        JsonNode schema = ContractJson.parse(Files.readAllBytes(SCHEMA));
        String reference = Files.readString(REFERENCE).replace("\"", "");
        Map.ofEntries(
                        entry("", Vocabulary.CONTRACT),
                        entry("/properties/source", Vocabulary.SOURCE),
                        entry("/definitions/xsd", Vocabulary.XSD),
                        entry("/definitions/xsd_file", Vocabulary.XSD_FILE),
                        entry("/definitions/table", Vocabulary.CHILD_TABLE),
                        entry("/definitions/shared_table", Vocabulary.SHARED_TABLE),
                        entry("/definitions/column", Vocabulary.COLUMN),
                        entry("/definitions/choice", Vocabulary.SELECTOR),
                        entry("/definitions/choice/properties/priority", Vocabulary.PRIORITY),
                        entry("/definitions/template", Vocabulary.TEMPLATE),
                        entry("/definitions/table/properties/pairs", Vocabulary.PAIRS),
                        entry("/definitions/table/properties/recursive", Vocabulary.RECURSIVE))
                .forEach((pointer, keys) -> {
                    assertThat(schema.at(pointer + "/properties").propertyNames())
                            .containsExactlyInAnyOrderElementsOf(keys);
                    keys.forEach(key -> assertThat(reference).contains("`" + key + "`"));
                });
    }

    @Test
    void theSchemaAcceptsEveryExampleAndRefusesAMistake() throws IOException {
        Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(ContractJson.parse(Files.readAllBytes(SCHEMA)));
        List<String> contracts = new ArrayList<>();
        examples(REFERENCE).forEach(example -> contracts.add(example.group(1)));
        try (Stream<Path> files = Files.list(SCHEMA.getParent())) {
            for (Path file : files.filter(each -> each.toString().endsWith(".json") && !each.equals(SCHEMA))
                    .toList()) {
                contracts.add(Files.readString(file));
            }
        }
        for (String contract : contracts) {
            assertThat(schema.validate(json(contract))).isEmpty();
            assertThat(schema.validate(json(contract.replaceFirst("\"from\"", "\"form\""))))
                    .isNotEmpty();
        }
    }

    private static JsonNode json(String text) {
        return ContractJson.parse(text.getBytes(StandardCharsets.UTF_8));
    }

    private static List<MatchResult> examples(Path page) throws IOException {
        return EXAMPLE.matcher(Files.readString(page)).results().toList();
    }
}
