package dev.xshred.engine.importer;

import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.value.BinaryEncoding;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Notation;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.StringNode;

/** The native types of the extractor's columns. */
final class Types {
    static final Locale LOCALE = Locale.US;
    static final Notation NOTATION = new Notation(LOCALE, List.of(), null);

    private static final int DEFAULT_SCALE = 2;
    private static final int LARGEST_LIKELY_SCALE = 8;

    /** SQL Server cannot index a text without a length. */
    private static final int KEY_LENGTH = 100;

    private Types() {}

    static ColumnType of(OldMapping mapping) {
        int length = Objects.requireNonNullElse(mapping.length(), -1);
        int scale = length < 0 ? DEFAULT_SCALE : length;
        return switch (mapping.dataType()) {
            case "tinyint", "smallint" -> ColumnType.of(Kind.SMALLINT);
            case "int" -> ColumnType.of(Kind.INT);
            case "bigint" -> ColumnType.of(Kind.BIGINT);
            case "decimal" -> ColumnType.decimal(Math.max(ColumnType.AMPLE_DIGITS, scale + 10), scale);
            case "float" -> ColumnType.of(Kind.DOUBLE);
            case "bit", "boolean" -> ColumnType.of(Kind.BOOLEAN);
            // The extractor's date type keeps the time, and two contracts may use date and datetime for one column.
            case "date", "datetime", "smalldatetime" -> ColumnType.of(Kind.TIMESTAMP);
            default -> ColumnType.text(Math.max(length, 0));
        };
    }

    /** One that holds the values of all the mappings. */
    static ColumnType ofAll(List<OldMapping> mappings) {
        return mappings.stream().map(Types::of).reduce(Types::wider).orElseThrow();
    }

    private static ColumnType wider(ColumnType one, ColumnType other) {
        if (one.kind() == other.kind()) {
            boolean unlimited = one.precision() == 0 || other.precision() == 0;
            return new ColumnType(
                    one.kind(),
                    unlimited ? 0 : Math.max(one.precision(), other.precision()),
                    Math.max(one.scale(), other.scale()));
        }
        if (isNumber(one) && isNumber(other)) {
            return one.kind().compareTo(other.kind()) > 0 ? one : other;
        }
        return ColumnType.text(0);
    }

    static boolean isNumber(ColumnType type) {
        return isExactNumber(type) || type.kind() == Kind.DOUBLE;
    }

    static boolean isExactNumber(ColumnType type) {
        return type.kind().isInteger() || type.kind() == Kind.DECIMAL;
    }

    static ColumnType forKey(ColumnType type) {
        return type.equals(ColumnType.text(0)) ? ColumnType.text(KEY_LENGTH) : type;
    }

    /** For a key column that holds these constants. */
    static ColumnType forNames(Stream<String> names) {
        return ColumnType.text(
                Math.max(KEY_LENGTH, names.mapToInt(String::length).max().orElse(0)));
    }

    static ColumnType ofApplicationKey(OldContract old) {
        return mappedType(old, OldTables.BASE, OldTables.APP_ID)
                .filter(type -> type.kind() == Kind.BIGINT)
                .orElse(ColumnType.of(Kind.INT));
    }

    static ColumnType ofContactKey(OldContract old) {
        return forKey(mappedType(old, ContactTables.CONTACTS, Elements.CON_ID).orElse(ColumnType.of(Kind.INT)));
    }

    private static Optional<ColumnType> mappedType(OldContract old, String table, String column) {
        return old.mappingsOf(table).stream()
                .filter(mapping -> mapping.column().equals(column))
                .findFirst()
                .map(Types::of);
    }

    static void review(OldMapping mapping, Notes notes) {
        ColumnType type = of(mapping);
        if (type.kind() == Kind.TEXT && !mapping.dataType().equals("string")) {
            notes.suspicious(mapping.place(), "the extractor has no type " + mapping.dataType() + ", so it is text");
        }
        if (type.kind() == Kind.DECIMAL && type.scale() > LARGEST_LIKELY_SCALE) {
            notes.suspicious(mapping.place(), "the data_length of a decimal counts the digits after the point");
        }
        if (mapping.length() != null && type.kind() != Kind.TEXT && type.kind() != Kind.DECIMAL) {
            notes.ignored(mapping.place(), "data_length means something only for a string or a decimal");
        } else if (mapping.length() != null && mapping.length() < 0 && type.kind() == Kind.TEXT) {
            notes.mended(mapping.place(), "a negative data_length means no limit; the extractor cut off the end");
        }
    }

    /** The mapping's default as a constant of its type, if it converts to that type. */
    static Optional<JsonNode> defaultOf(OldMapping mapping, Notes notes) {
        ColumnType type = of(mapping);
        String text = mapping.defaultValue().asString().strip();
        if (type.kind() == Kind.TEXT
                && type.precision() > 0
                && text.codePointCount(0, text.length()) > type.precision()) {
            notes.suspicious(mapping.place(), "the default is longer than data_length, and is cut");
            text = Fitting.truncate(text, type.precision());
        }
        try {
            Object value = new Conversion(type, NOTATION, Fitting.Excess.ROUND, BinaryEncoding.EITHER).apply(text);
            if (value instanceof Boolean truth) {
                return Optional.of(BooleanNode.valueOf(truth));
            }
            String spelled = Spelling.of(value);
            return Optional.of(
                    isExactNumber(type)
                            ? DecimalNode.valueOf(new BigDecimal(spelled))
                            : StringNode.valueOf(type.kind().hasTime() ? spelled.replace("T00:00:00", "") : spelled));
        } catch (InvalidValue misfit) {
            notes.suspicious(mapping.place(), "the default " + text + " is not a valid " + type + ", and is left out");
            return Optional.empty();
        }
    }
}
