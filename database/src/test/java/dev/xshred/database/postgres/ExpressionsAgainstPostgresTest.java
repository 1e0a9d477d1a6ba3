package dev.xshred.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.RowSet;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The same random expression must give the same value here and in PostgreSQL. Operators are written without
 * parentheses where the types allow, so that precedence is compared too.
 */
class ExpressionsAgainstPostgresTest {
    private static final String XML = "<r n='12.50' m='-3' s='Ab c' u='é%_' d='2024-01-31T22:15:07'/>";
    private static final String SAME_AS_A_ROW =
            "(SELECT 12.50 n, -3.0 m, NULL::numeric z, 'Ab c'::text s, 'é%_'::text u, NULL::text w,"
                    + " TIMESTAMP '2024-01-31 22:15:07' d) r";

    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    private final Random random = new Random(11);

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"number|decimal(60,6)", "text|text", "condition|boolean", "time|timestamp"})
    void agree(String kind, String type) throws SQLException {
        int withValue = 0;
        for (int i = 0; i < 400; i++) {
            String expression = switch (kind) {
                case "number" -> number(3);
                case "text" -> text(3);
                case "condition" -> condition(3);
                default -> time(3);
            };
            Object expected = inPostgres(expression, type);

            assertThat(ours(expression, type)).as(expression).isEqualTo(expected);
            withValue += expected == null ? 0 : 1;
        }
        assertThat(withValue).isGreaterThan(200);
    }

    private static Object ours(String expression, String type) {
        String contract = """
                {"xshred":1,"root":"/r","tables":{"t":{"key":"k","columns":{
                  "k":{"value":1,"type":"int"},"v":{"expr":"%s","type":"%s"}}}}}""".formatted(expression.replaceAll("<<.*?>>", ""), type);
        RowSet rows = new Shredder(Contracts.load(contract), Limits.DEFAULT).shred(new Document("k", Xml.of(XML)));
        return rows instanceof RowSet.Accepted accepted
                ? accepted.tables().get(0).get(0).get(1)
                : rows.findings();
    }

    /** What stands in double angle brackets is for PostgreSQL alone. */
    private Object inPostgres(String expression, String type) throws SQLException {
        String sql = expression
                .replaceAll("<<(.*?)>>", "$1")
                .replaceAll("\\{@(\\w)}", "$1")
                .replaceAll("DATEADD\\((\\w+), (-?\\d+), ", "(INTERVAL '$2 $1' + ");
        try (Statement statement = database.connection().createStatement();
                ResultSet result =
                        statement.executeQuery("SELECT CAST(" + sql + " AS " + type + ") FROM " + SAME_AS_A_ROW)) {
            result.next();
            return type.equals("timestamp") ? result.getObject(1, LocalDateTime.class) : result.getObject(1);
        }
    }

    private String number(int depth) {
        if (depth == 0) {
            return oneOf("{@n}", "{@m}", "{@n}", "{@m}", "0.0", "2.0", "0.125", "100.5", "7.0", "{@z}");
        }
        Supplier<String> inner = () -> number(random.nextInt(depth));
        return switch (random.nextInt(12)) {
            case 0, 1, 2 -> inner.get() + oneOf(" + ", " - ", " * ") + inner.get();
            case 3 -> "- (" + inner.get() + ")";
            // PostgreSQL cuts a quotient at some twenty digits, so only those that end are compared.
            case 4 -> inner.get() + oneOf(" / 8.0", " / -2.5", " % 0.7", " / NULLIF(0.0, 0)");
            case 5 -> oneOf("ROUND(", "TRUNC(") + inner.get() + oneOf(")", ", 1)", ", -1)");
            case 6 -> oneOf("ABS(", "FLOOR(", "CEILING(", "SIGN(") + inner.get() + ")";
            case 7 -> oneOf("COALESCE(", "NULLIF(", "GREATEST(", "LEAST(") + inner.get() + ", " + inner.get() + ")";
            case 8 -> "CASE WHEN " + condition(depth - 1) + " THEN " + inner.get() + " ELSE " + inner.get() + " END";
            case 9 -> oneOf("LENGTH(", "POSITION('b' IN ") + text(depth - 1) + ")<<::numeric>>";
            case 10 -> "EXTRACT(" + oneOf("year", "quarter", "month", "week", "day", "hour") + " FROM " + time(1) + ")";
            default -> "CAST(" + inner.get() + " AS " + oneOf("bigint", "decimal(30,1)") + ")<<::numeric>>";
        };
    }

    private String text(int depth) {
        if (depth == 0) {
            return oneOf("{@s}", "{@u}", "{@s}", "{@w}", "'b'<<::text>>", "''<<::text>>", "' it''s '<<::text>>");
        }
        Supplier<String> inner = () -> text(random.nextInt(depth));
        String count = Integer.toString(random.nextInt(9) - 2);
        return switch (random.nextInt(9)) {
            case 0 -> inner.get() + " || " + inner.get();
            case 1 -> oneOf("TRIM(", "LTRIM(", "RTRIM(") + inner.get() + ")";
            case 2 -> oneOf("LEFT(", "RIGHT(", "SUBSTR(", "LPAD(") + inner.get() + ", " + count + ")";
            case 3 -> "SUBSTRING(" + inner.get() + " FROM " + count + " FOR " + random.nextInt(4) + ")";
            case 4 -> oneOf("REPLACE(", "CONCAT(", "CONCAT_WS(") + inner.get() + ", " + text(0) + ", " + text(0) + ")";
            case 5 -> "SPLIT_PART(" + inner.get() + ", " + text(0) + ", " + oneOf("1", "2", "-1") + ")";
            case 6 -> "RPAD(" + inner.get() + ", " + count + ", " + text(0) + ")";
            case 7 -> oneOf("UPPER({@s})", "LOWER({@s})");
            default -> "CASE " + text(0) + " WHEN 'b' THEN " + inner.get() + " WHEN {@s} THEN " + inner.get() + " END";
        };
    }

    private String condition(int depth) {
        int below = Math.max(0, depth - 1);
        String comparison = oneOf(" = ", " <> ", " < ", " <= ", " > ", " >= ");
        String not = oneOf(" ", " NOT ");
        return switch (random.nextInt(depth == 0 ? 7 : 12)) {
            case 0 -> number(below) + comparison + number(below);
            case 1 -> text(below) + comparison + "(" + text(below) + ")<< COLLATE \"C\">>";
            case 2 -> time(below) + comparison + time(below);
            case 3 -> number(below) + not + "BETWEEN " + number(0) + " AND " + number(0);
            case 4 -> number(below) + not + "IN (" + number(0) + ", " + number(0) + ")";
            case 5 ->
                text(below)
                        + not
                        + oneOf("LIKE ", "ILIKE ")
                        + oneOf("'%b%'", "'a_ C'", "'%%c'", "'_'", "'%!%!_' ESCAPE '!'", "''");
            case 6 -> number(below) + " IS" + not + "NULL";
            case 7 -> "NOT " + condition(below);
            case 8 -> "(" + condition(below) + ")";
            default -> condition(below) + oneOf(" AND ", " OR ") + condition(below);
        };
    }

    private String time(int depth) {
        if (depth == 0) {
            return oneOf("{@d}", "TIMESTAMP '2023-12-31 23:59:59'", "TIMESTAMP '2024-02-29 00:00:00'");
        }
        String unit = oneOf("year", "month", "week", "day", "hour", "minute", "second");
        return random.nextBoolean()
                ? "DATEADD(" + unit + ", " + (random.nextInt(60) - 30) + ", " + time(depth - 1) + ")"
                : "DATE_TRUNC('" + oneOf(unit, "quarter") + "', " + time(depth - 1) + ")";
    }

    private String oneOf(String... choices) {
        return List.of(choices).get(random.nextInt(choices.length));
    }
}
