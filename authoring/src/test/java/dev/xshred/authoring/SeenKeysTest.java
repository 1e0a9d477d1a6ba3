package dev.xshred.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeenKeysTest {
    @Test
    void everyKeyIsFreeOnceHoweverManyThereAre() {
        SeenKeys seen = new SeenKeys();
        List<String> keys =
                IntStream.range(0, 10_000).mapToObj(Integer::toString).toList();

        assertThat(keys).allMatch(key -> seen.claim(key) == null);
        assertThat(keys).allMatch(key -> seen.claim(key) != null);
    }
}
