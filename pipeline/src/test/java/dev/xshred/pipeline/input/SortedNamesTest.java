package dev.xshred.pipeline.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedNamesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 49, 50, 51})
    void givesEachNameOnceInOrderHoweverFewItHolds(int atOnce, @TempDir Path folder) throws IOException {
        List<String> names =
                IntStream.range(0, 50).mapToObj(i -> i + ".xml").sorted().toList();
        for (String name : names) {
            Files.createFile(folder.resolve(name));
        }

        assertThat(new SortedNames(folder, atOnce)).toIterable().containsExactlyElementsOf(names);
    }
}
