package dev.xshred.engine;

import static dev.xshred.engine.xml.RandomXml.oneOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.StringNode;

/** Whatever is typed as a path, an expression or a value gives a result or a named fault. */
class RandomTextTest {
    private static final Xml DOCUMENT = Xml.of("<r x='7' d='2024-03-05T10:00:00+02:00' e=''><a>1</a><a>b</a></r>");
    private static final List<String> NOISE = List.of("'", "\"", "{", "}", "\0", "é", "\uD83D", "\\", "#", " ", ":");
    private static final List<String> PATH_WORDS = List.of(
            "a",
            "a",
            "r",
            "/",
            "/",
            "//",
            ".",
            "..",
            "@x",
            "@",
            "*",
            "|",
            "[",
            "]",
            "[1]",
            "(",
            ")",
            "=",
            "<",
            " or ",
            " and ",
            "-",
            "1",
            "1.5",
            "'a'",
            "$key",
            "$source.",
            "$",
            "text()",
            "last()",
            "position()",
            "not(",
            "count(",
            "name()",
            "concat(",
            ",",
            "xsi:",
            "::");
    private static final List<String> VALUES = List.of(
            "{@x}",
            "{@d}",
            "{@e}",
            "{@none}",
            "{a}",
            "k",
            "0",
            "-2",
            "1.5",
            "99999999999",
            "'a'",
            "NULL",
            "TRUE",
            "'10:00'");
    private static final List<String> EXPRESSION_WORDS = List.of(
            "(",
            ")",
            ",",
            "+",
            "-",
            "*",
            "/",
            "%",
            "||",
            "=",
            "<",
            " AND ",
            " OR ",
            " NOT ",
            " IS NULL",
            " LIKE ",
            " IN (",
            " BETWEEN ",
            "CASE WHEN ",
            " THEN ",
            " END",
            "CAST(",
            " AS int)",
            " AS date)",
            "SUM(",
            "DATE ");
    private static final List<String> CALLS = List.of(
            "ROUND(",
            "POWER(",
            "LPAD(",
            "LEFT(",
            "RIGHT(",
            "SUBSTRING(",
            "SPLIT_PART(",
            "REPLACE(",
            "GREATEST(",
            "NULLIF(",
            "DATEADD(year,",
            "DATEADD(second,",
            "DATEDIFF(week,",
            "DATE_TRUNC(quarter,",
            "HOUR(",
            "YEAR(",
            "CONCAT_WS(",
            "LOOKUP('codes',",
            "MAX({a},",
            "STRING_AGG({a},",
            "NUMBER_IN(");
    private static final List<String> VALUE_WORDS = List.of(
            "2024",
            "03",
            "5",
            "0",
            "13",
            "999999999999",
            "-",
            "/",
            ".",
            ",",
            ":",
            " ",
            "T",
            "Z",
            "+",
            "e",
            "Mar",
            "PM",
            "Tue",
            "(",
            ")",
            "=");
    private static final List<String> TYPES = List.of(
            "text(3)",
            "int",
            "decimal(5,2)",
            "double",
            "date",
            "time",
            "timestamp",
            "timestamptz",
            "boolean",
            "uuid",
            "binary");

    @Property(tries = 3_000, seed = "5")
    void paths(@ForAll long seed) {
        Random random = new Random(seed);
        run("from", words(random, PATH_WORDS), "text");
    }

    @Property(tries = 4_000, seed = "6")
    void expressions(@ForAll long seed) {
        Random random = new Random(seed);
        String text = random.nextBoolean()
                ? words(
                        random,
                        Stream.concat(VALUES.stream(), EXPRESSION_WORDS.stream())
                                .toList())
                : oneOf(random, CALLS)
                        + String.join(
                                ",",
                                Stream.generate(() -> oneOf(random, VALUES))
                                        .limit(1 + random.nextInt(3))
                                        .toList())
                        + ")";
        run("expr", text, oneOf(random, TYPES));
    }

    @Property(tries = 30, seed = "7")
    void values(@ForAll long seed) {
        Random random = new Random(seed);
        String options =
                oneOf(random, List.of("", ",`locale`:`de-DE`", ",`clean`:`number`", ",`formats`:`d.M.yy H:mm`"));
        String type = options.contains("formats") ? "timestamp" : oneOf(random, TYPES);
        Shredder shredder =
                new Shredder(Shredding.withColumn("`from`:`.`,`type`:`" + type + "`" + options), Limits.DEFAULT);
        for (int i = 0; i < 500; i++) {
            RowSet rows = shredder.shred(new Document("k", Xml.of("<r>" + words(random, VALUE_WORDS) + "</r>")));
            assertThat(rows instanceof RowSet.Accepted || !rows.findings().isEmpty())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "from,(",
        "from,a[",
        "from,not(",
        "from,a or ",
        "from,a[-",
        "expr,(",
        "expr,NOT ",
        "expr,- ",
        "expr,1+",
        "expr,'''a''||'",
        "expr,ABS(",
        "expr,CASE WHEN ",
        "expr,POSITION(",
        "expr,1 IN ("
    })
    void endlessNestingIsRefused(String key, String opening) {
        assertThatThrownBy(() -> contract(key, opening.concat(" ").repeat(20_000), "text"))
                .hasMessageContaining("of nesting");
    }

    private static void run(String key, String text, String type) {
        try {
            Statistics.collect(Shredding.shred(contract(key, text, type), DOCUMENT) != null);
        } catch (ContractException refusal) {
            assertThat(refusal.getMessage()).containsAnyOf("at position ", "leads out of a document");
            Statistics.collect(false);
        }
        Statistics.coverage(cases -> cases.check(true).percentage(share -> share > 4));
    }

    private static Contract contract(String key, String text, String type) {
        return Shredding.withColumn("`" + key + "`:" + StringNode.valueOf(text) + ",`type`:`" + type + "`");
    }

    private static String words(Random random, List<String> words) {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(8); i >= 0; i--) {
            text.append(oneOf(random, random.nextInt(25) == 0 ? NOISE : words));
        }
        return text.toString();
    }
}
