package dev.xshred.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.TextSearch;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The searches that take linear time give what the plain ones do. */
class SearchingTest {
    @Property(tries = 3_000, seed = "8")
    void likeAgreesWithARegularExpression(@ForAll long seed) {
        Random random = new Random(seed);
        Map<String, String> meanings =
                new TreeMap<>(Map.of("a", "a", "b", "b", "B", "B", "😀", "😀", "%", ".*", "_", ".", "!%", "%"));
        List<String> parts = words(random, List.of("a", "a", "b", "B", "😀", "%", "%", "%", "_", "!%"), 7);
        String text = String.join("", words(random, List.of("a", "a", "a", "b", "😀", "%"), 9));
        boolean anyCase = random.nextBoolean();
        Pattern expected = Pattern.compile(
                parts.stream().map(meanings::get).collect(Collectors.joining()),
                anyCase ? Pattern.CASE_INSENSITIVE : 0);
        LikePattern pattern = new LikePattern(String.join("", parts), new LikePattern.Options('!', anyCase));

        assertThat(pattern.matches(text, new Allowance(Limits.DEFAULT, 0)))
                .as("%s LIKE %s", text, parts)
                .isEqualTo(expected.matcher(text).matches());
    }

    @Property(tries = 1_000, seed = "9")
    void aLongTextIsFoundWhereItFirstStands(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> words = List.of("aaaaaaaa", "aaaaaaaa", "aaab", "ab");
        String text = String.join("", words(random, words, 40));
        String wanted = String.join("", words(random, words, 6));
        int from = random.nextInt(text.length() + 1);

        assertThat(new TextSearch(wanted).in(text, from)).isEqualTo(text.indexOf(wanted, from));
    }

    @Test
    void aLongTextChangesItsCaseAsAShortOneDoes() {
        String text = "Straße ΟΔΟΣ İx 😀𐐨".repeat(200) + "𐐨".repeat(301);

        assertThat(Cleaning.UPPER.apply(text)).isEqualTo(text.toUpperCase(Locale.ROOT));
        assertThat(Cleaning.LOWER.apply(text)).isEqualTo(text.toLowerCase(Locale.ROOT));
    }

    private static List<String> words(Random random, List<String> words, int most) {
        return Stream.generate(() -> words.get(random.nextInt(words.size())))
                .limit(random.nextInt(most + 1))
                .toList();
    }
}
