package dev.xshred.authoring.infer;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class InferPropertyTest {
    private static final int FAMILIES = Integer.getInteger("families", 40);

    static IntStream seeds() {
        return IntStream.rangeClosed(1, FAMILIES);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void inferRowsAndCheckAgreeThatEveryValueIsKept(int seed) {
        RandomFamily family = new RandomFamily(seed);

        Inferred inferred = Inferred.from(family.documents);
        JsonNode contract = inferred.json();

        List<JsonNode> rows = inferred.rows();
        for (int i = 0; i < rows.size(); i++) {
            List<JsonNode> cells = rows.get(i)
                    .valueStream()
                    .flatMap(JsonNode::valueStream)
                    .flatMap(JsonNode::valueStream)
                    .toList();
            assertThat(family.values.get(i).stream()
                            .filter(value -> cells.stream().noneMatch(cell -> holds(cell, value))))
                    .as("lost from %s by %s", family.documents.get(i), contract)
                    .isEmpty();
        }
        inferred.assertComplete();
        contract.path("tables")
                .forEachEntry((name, table) -> assertThat(
                                Stream.concat(Stream.of(name), table.path("columns").propertyNames().stream()))
                        .allMatch(each -> each.matches("[\\p{Ll}\\p{Lo}][\\p{Ll}\\p{Lo}0-9]*(_[\\p{Ll}\\p{Lo}0-9]+)*"))
                        .doesNotContain("order", "user", "or", "xmin"));
    }

    private static boolean holds(JsonNode cell, String value) {
        if (cell.isNumber()) {
            return value.matches(" *[1-9][0-9.]* *")
                    && cell.decimalValue().compareTo(new BigDecimal(value.strip())) == 0;
        }
        String text = cell.isNull() ? "" : cell.asString();
        return text.equals(value)
                || text.equals(value + "T00:00:00")
                || (text.startsWith("<") && text.replace("<!-- -->", "").contains(value));
    }
}
