package dev.xshred.engine.layout;

import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.syntax.Nearest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a contract's type names. */
public final class TypeNames {
    public static final int MOST_DECIMAL_DIGITS = 1_000;
    public static final int MOST_TIME_DIGITS = 7;

    private static final Pattern SPELLING =
            Pattern.compile("\\s*(\\w+)\\s*(?:\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\))?\\s*");
    private static final List<String> NAMES = Arrays.stream(Kind.values())
            .map(kind -> kind.name().toLowerCase(Locale.ROOT))
            .toList();
    private static final Pattern ARGUMENTS = Pattern.compile("\\(([^)]*)\\)?");

    /** What the databases and XML Schema call each type. */
    private static final Map<String, List<String>> ELSEWHERE = Map.ofEntries(
            Map.entry(
                    "text",
                    List.of(
                            "string",
                            "varchar",
                            "nvarchar",
                            "varchar2",
                            "nvarchar2",
                            "char",
                            "nchar",
                            "character",
                            "character varying",
                            "bpchar",
                            "ntext",
                            "clob")),
            Map.entry("decimal", List.of("numeric", "number", "dec")),
            Map.entry("decimal(19,4)", List.of("money")),
            Map.entry("decimal(10,4)", List.of("smallmoney")),
            Map.entry("double", List.of("float", "float4", "float8", "real", "double precision")),
            Map.entry("boolean", List.of("bit", "bool")),
            Map.entry("smallint", List.of("tinyint", "int2", "short")),
            Map.entry("int", List.of("integer", "int4")),
            Map.entry("bigint", List.of("int8", "long")),
            Map.entry("time", List.of("time without time zone", "time with time zone", "timetz")),
            Map.entry("timestamp", List.of("datetime", "datetime2", "smalldatetime", "timestamp without time zone")),
            Map.entry("timestamptz", List.of("datetimeoffset", "timestamp with time zone")),
            Map.entry("uuid", List.of("uniqueidentifier", "guid")),
            Map.entry("binary", List.of("varbinary", "bytea", "blob")));

    private TypeNames() {}

    /** Throws {@link IllegalArgumentException} with the remedy. */
    public static ColumnType parse(String spelling) {
        Matcher parts = SPELLING.matcher(spelling.toLowerCase(Locale.ROOT));
        if (!parts.matches() || !NAMES.contains(parts.group(1))) {
            throw new IllegalArgumentException("unknown type " + spelling + hint(spelling.toLowerCase(Locale.ROOT)));
        }
        String name = parts.group(1);
        Kind kind = Kind.valueOf(name.toUpperCase(Locale.ROOT));
        int first = parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2));
        int second = parts.group(3) == null ? -1 : Integer.parseInt(parts.group(3));
        if (kind == Kind.DECIMAL) {
            require(
                    first >= 1 && first <= MOST_DECIMAL_DIGITS && second <= first,
                    "write decimal(p,s): p digits in all, up to " + MOST_DECIMAL_DIGITS
                            + ", s of them after the point");
            return ColumnType.decimal(first, Math.max(second, 0));
        }
        if (first < 0) {
            return ColumnType.of(kind);
        }
        if (kind == Kind.TEXT) {
            require(first > 0 && second < 0, "write text, or text(n) with a length of 1 or more");
            return ColumnType.text(first);
        }
        require(kind.hasTime(), name + " takes no length");
        require(
                first <= MOST_TIME_DIGITS && second < 0,
                "write " + name + "(p) with up to " + MOST_TIME_DIGITS + " digits of a second");
        return new ColumnType(kind, 0, first);
    }

    private static String hint(String spelling) {
        Matcher arguments = ARGUMENTS.matcher(spelling);
        String numbers = arguments.find()
                ? arguments.group(1).replaceAll("\\s|char|byte", "").replaceAll("[.;]", ",")
                : "";
        String name = arguments.replaceAll(" ").strip().replaceAll("\\s+", " ");
        Map<String, String> ours = new HashMap<>();
        NAMES.forEach(own -> ours.put(own, own));
        ELSEWHERE.forEach((own, others) -> others.forEach(other -> ours.put(other, own)));
        return Nearest.to(name, ours.keySet())
                .map(ours::get)
                .map(own -> "; did you mean \"" + sized(own, numbers) + "\"?")
                .orElseGet(() -> Nearest.hint(name, NAMES));
    }

    /** Keeps the length, precision and scale that were written, where the type takes them. */
    private static String sized(String name, String numbers) {
        if (name.equals("decimal")) {
            return "decimal(" + (numbers.matches("\\d+(,\\d+)?") ? numbers : "p,s") + ")";
        }
        boolean takesOne = name.equals("text") || name.startsWith("time");
        return takesOne && numbers.matches("\\d+") ? name + "(" + numbers + ")" : name;
    }

    private static void require(boolean holds, String remedy) {
        if (!holds) {
            throw new IllegalArgumentException(remedy);
        }
    }
}
