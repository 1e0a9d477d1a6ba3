package dev.xshred.engine.reading;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.layout.Audit;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.layout.TypeNames;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.value.BinaryEncoding;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.Fitting.Excess;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Lookup;
import dev.xshred.engine.value.Notation;
import dev.xshred.engine.value.Spelling;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one column. A key is looked for in the row template, then in the table's column, then in the contract. */
final class ColumnReader {

    private final JsonEntry contract;
    private final JsonEntry column;
    private final JsonEntry override;
    private final @Nullable String refers;
    private final @Nullable Audit audit;
    private final ColumnType type;

    /** @param override the template's entry for this column, which may be absent */
    ColumnReader(JsonEntry contract, JsonEntry column, JsonEntry override) {
        this.contract = contract;
        this.column = column;
        this.override = override;
        this.refers = refers();
        this.audit = audit();
        this.type = refers != null
                ? ColumnType.of(Kind.TEXT)
                : audit != null && !column.get("type").isPresent()
                        ? audit.usualType()
                        : column.get("type").parsed(TypeNames::parse);
    }

    private @Nullable String refers() {
        JsonEntry entry = column.get("refers");
        if (!entry.isPresent()) {
            return null;
        }
        requireOnly(
                Vocabulary.REFERRING_COLUMN,
                "a column that \"refers\" holds the shared row's id; say how values are read in the shared table's columns");
        Set<String> shared = contract.get("shared").members().keySet();
        if (!shared.contains(entry.text())) {
            throw entry.wrong(entry.text() + " is not a table under \"shared\"" + Nearest.hint(entry.text(), shared));
        }
        return entry.text();
    }

    private @Nullable Audit audit() {
        if (!column.get("audit").isPresent()) {
            return null;
        }
        requireOnly(
                Vocabulary.AUDIT_COLUMN,
                "an \"audit\" column is filled when the row is written, not from the document");
        return column.get("audit").option(List.of(Audit.values()));
    }

    private void requireOnly(List<String> allowed, String reason) {
        for (String key : Vocabulary.COLUMN) {
            if (!allowed.contains(key) && own(key).isPresent()) {
                throw own(key).wrong(reason);
            }
        }
    }

    /** @param earlier the columns that an expression here may read */
    ColumnMapping read(String name, boolean inKey, Names scope, List<String> earlier) {
        if (inKey && audit != null) {
            throw column.wrong(
                    "an audit column changes with the row, so it cannot be in the key; for the source's key, read \"$key\"");
        }
        Notation notation = notation(scope.notation());
        boolean readsTwice = notation.locales().size() > 1
                && (type.kind() != Kind.TEXT || own("expr").isPresent());
        return mapping(
                name,
                inKey,
                scope.readingAs(notation.first()),
                earlier,
                readsTwice ? mapping(name, inKey, scope.readingAs(notation), earlier, null) : null);
    }

    private ColumnMapping mapping(
            String name, boolean inKey, Names names, List<String> earlier, @Nullable ColumnMapping secondReading) {
        Lookup lookup = lookup(names);
        Object defaultValue = own("default").isPresent() ? constant(own("default")) : null;
        Object listed = lookup == null ? null : lookup.get("");
        Leniency leniency = refers == null && audit == null
                ? leniency(inKey, listed != null ? listed : defaultValue)
                : Leniency.STRICT;
        return new ColumnMapping(
                new Column(
                        name,
                        type,
                        inKey || own("required").isTrue(),
                        leniency,
                        refers,
                        audit,
                        column.get("description").textIfPresent()),
                source(names, earlier),
                !policy("trim").isPresent() || policy("trim").isTrue(),
                policy("empty").word("keep", "null").equals("null"),
                policy("null_if").texts(),
                own("clean").items().stream()
                        .map(step -> step.option(List.of(Cleaning.values())))
                        .toList(),
                lookup,
                fallback(lookup),
                defaultValue,
                new Conversion(type, names.notation(), leniency.round() ? Excess.ROUND : Excess.REJECT, encoding()),
                secondReading);
    }

    boolean hasSource() {
        return audit != null || !sources(column).isEmpty() || !sources(override).isEmpty();
    }

    private JsonEntry own(String key) {
        return override.get(key).or(column.get(key));
    }

    private JsonEntry policy(String key) {
        return own(key).or(contract.get(key));
    }

    private Notation notation(Notation inherited) {
        if (own("formats").isPresent()
                && (type.kind().isInteger() || type.kind() == Kind.DECIMAL || type.kind() == Kind.DOUBLE)
                && !own("expr").isPresent()) {
            throw own("formats").wrong("formats are for dates and times; a \"locale\" says how numbers are written");
        }
        return Notations.KEYS.stream().anyMatch(key -> own(key).isPresent()) ? Notations.read(this::policy) : inherited;
    }

    /**
     * Contract-wide lenient policies do not apply to key columns: truncating or rounding could merge two documents'
     * keys.
     */
    private Leniency leniency(boolean inKey, @Nullable Object forBlank) {
        String onInvalid = policy("on_invalid").word("reject", "null", "default");
        Object substitute = onInvalid.equals("default") && !inKey ? forBlank : null;
        return new Leniency(
                (inKey ? own("round") : policy("round")).isTrue(),
                (inKey ? own("on_too_long") : policy("on_too_long"))
                        .word("reject", "truncate")
                        .equals("truncate"),
                !onInvalid.equals("reject")
                        && !inKey
                        && (substitute != null || !own("required").isTrue()),
                substitute);
    }

    private BinaryEncoding encoding() {
        JsonEntry encoding = own("encoding");
        if (encoding.isPresent() && type.kind() != Kind.BINARY) {
            throw encoding.wrong("only a binary column has an encoding");
        }
        return encoding.isPresent()
                ? encoding.option(List.of(BinaryEncoding.BASE64, BinaryEncoding.HEX))
                : BinaryEncoding.EITHER;
    }

    private static List<String> sources(JsonEntry entry) {
        return Vocabulary.VALUE_SOURCES.stream()
                .filter(key -> entry.get(key).isPresent())
                .toList();
    }

    private ValueSource source(Names names, List<String> earlier) {
        JsonEntry giver = sources(override).isEmpty() ? column : override;
        List<String> sources = sources(giver);
        if (sources.size() > 1) {
            throw giver.wrong("give only one of " + String.join(" and ", sources));
        }
        if (sources.isEmpty()) {
            return new ValueSource.Constant(null);
        }
        JsonEntry entry = giver.get(sources.get(0));
        if (sources.contains("value")) {
            return new ValueSource.Constant(constant(entry));
        }
        Path path = sources.contains("from") ? refers == null ? names.path(entry) : names.nodes(entry) : null;
        if (type.kind() == Kind.XML && (path == null || !path.selectsElements())) {
            throw entry.wrong("an xml column takes an element; read anything else as text");
        }
        return path == null ? new ValueSource.Computed(names.value(entry, earlier)) : new ValueSource.FromPath(path);
    }

    private @Nullable Lookup lookup(Names names) {
        JsonEntry entry = own("lookup");
        if (!entry.isPresent()) {
            return null;
        }
        Lookup lookup = names.lookups().get(entry.text());
        if (lookup == null) {
            throw entry.wrong("unknown lookup " + entry.text()
                    + Nearest.hint(entry.text(), names.lookups().keySet()));
        }
        return lookup.converted(value -> converted(value, entry));
    }

    private ValueSource.@Nullable Constant fallback(@Nullable Lookup lookup) {
        JsonEntry entry = own("fallback");
        if (entry.isPresent() && lookup == null) {
            throw entry.wrong("a fallback is for codes that a \"lookup\" lacks; for absent values, give a \"default\"");
        }
        return entry.isPresent() ? new ValueSource.Constant(constant(entry)) : null;
    }

    private @Nullable Object constant(JsonEntry entry) {
        Object value = entry.scalar();
        return value == null ? null : converted(value, entry);
    }

    /** Converts via its text, so that a number with too many digits is refused and not rounded. */
    private Object converted(Object value, JsonEntry place) {
        try {
            return new Conversion(type, Notation.STANDARD_IN_UTC, Excess.REJECT, encoding())
                    .apply(value instanceof Boolean ? value : Spelling.of(value));
        } catch (InvalidValue misfit) {
            throw place.wrong("the value " + Spelling.of(value) + " does not fit " + type + ": " + misfit.reason());
        }
    }
}
