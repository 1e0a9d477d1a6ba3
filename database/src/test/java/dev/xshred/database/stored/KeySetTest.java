package dev.xshred.database.stored;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class KeySetTest {
    @Test
    void subtractsLikeASetInMemoryThroughManyRuns() {
        Random random = new Random(1);
        TreeSet<String> expected = new TreeSet<>();
        TreeSet<String> taken = new TreeSet<>();
        try (KeySet some = new KeySet(1_000);
                KeySet others = new KeySet(3_000)) {
            for (int i = 0; i < 6_000; i++) {
                String key = random.nextInt(2_000) + (i % 3 == 0 ? "\ud800\n " : "");
                (i % 2 == 0 ? some : others).add(key);
                (i % 2 == 0 ? expected : taken).add(key);
            }
            expected.removeAll(taken);

            try (Spool left = some.without(others)) {
                assertThat(left).isNotEmpty().containsExactlyElementsOf(expected);
            }
        }
    }
}
