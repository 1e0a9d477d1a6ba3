package dev.xshred.authoring.infer;

import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.value.Texts;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fixed-size statistics on the values at one path, from which their column type is chosen. */
final class Values {
    private static final List<Integer> LENGTHS = List.of(100, 255, 1_000, 4_000);
    private static final int ROOM_IN_TEXT = 5;
    private static final int ENOUGH_IDENTIFIERS = 30;
    private static final int WIDTH_OF_A_CODE = 5;
    private static final int WHOLE_DIGITS = 18;
    private static final int LEAST_SCALE = 6;
    private static final Set<Meaning> WHOLE_AS_SEEN = Set.of(Meaning.IDENTIFIER, Meaning.COUNT, Meaning.UNKNOWN);

    private static final Pattern WITH_OFFSET = Pattern.compile("(?:Z|[+-]\\d\\d:\\d\\d)$");

    /** The first document that had the place. */
    long firstDocument = Long.MAX_VALUE;

    @Nullable
    String schemaDefault;

    /** How many of the values that a schema declares as dates or times had a UTC offset. */
    private long withOffset;

    private boolean hasEndOfDay;

    /** Null until a value that is not blank has been seen. */
    private @Nullable Form form;

    private @Nullable Typing declared;
    private boolean breaksDeclaration;
    private long count;
    private int shortest = Integer.MAX_VALUE;
    private int longest;
    private final Numerals numerals = new Numerals();
    private boolean hasAbsorbed;
    private boolean hasLines;
    private boolean padded;
    private boolean spacesAreValue;

    /** @param declared by a schema */
    Values(@Nullable Typing declared) {
        this.declared = declared;
    }

    /** @param preserved whether {@code xml:space} says that its white space matters */
    void add(String written, boolean preserved) {
        String text = Texts.trim(written);
        longest = Math.max(longest, written.length());
        hasLines |= text.indexOf('\n') >= 0;
        if (text.length() < written.length()) {
            boolean significant = preserved || text.indexOf('\n') >= 0 || !isLayout(written, text);
            padded |= significant;
            spacesAreValue |= significant && (preserved || text.isEmpty());
        }
        if (text.isEmpty()) {
            return;
        }
        count++;
        shortest = Math.min(shortest, written.length());
        breaksDeclaration = breaksDeclaration || (declared != null && !declared.accepts(text));
        if (declared != null
                && (declared.type().kind().hasTime() || declared.type().kind() == Kind.DATE)) {
            withOffset += WITH_OFFSET.matcher(text).find() ? 1 : 0;
            hasEndOfDay |= text.startsWith("24:");
        }
        form = form == Form.TEXT ? form : Form.of(text).or(form);
        if (form.isNumber()) {
            numerals.add(text);
        }
    }

    /** Whether the surrounding white space is only indentation. Space without a line break is taken as deliberate. */
    private static boolean isLayout(String written, String text) {
        int start = written.length() - Texts.trimStart(written).length();
        return Stream.of(written.substring(0, start), written.substring(start + text.length()))
                .allMatch(space -> space.isEmpty()
                        || (space.indexOf('\n') >= 0 && space.trim().isEmpty()));
    }

    void absorb(Values other) {
        boolean isNew = count == 0 && schemaDefault == null && !hasAbsorbed && firstDocument == Long.MAX_VALUE;
        schemaDefault = isNew || Objects.equals(schemaDefault, other.schemaDefault) ? other.schemaDefault : null;
        hasAbsorbed = true;
        firstDocument = Math.min(firstDocument, other.firstDocument);
        withOffset += other.withOffset;
        hasEndOfDay |= other.hasEndOfDay;
        breaksDeclaration |= other.breaksDeclaration
                || (declared == null && count > 0)
                || (other.declared == null && other.count > 0);
        if (other.declared != null) {
            declared = declared == null ? other.declared : declared.or(other.declared);
        }
        form = other.form == null ? form : other.form.or(form);
        count += other.count;
        shortest = Math.min(shortest, other.shortest);
        longest = Math.max(longest, other.longest);
        numerals.absorb(other.numerals);
        hasLines |= other.hasLines;
        padded |= other.padded;
        spacesAreValue |= other.spacesAreValue;
    }

    /** Whether a sample or the schema has a value here, other than a blank one. */
    boolean exist() {
        return count > 0 || declared != null;
    }

    boolean areSpaces() {
        return spacesAreValue;
    }

    Typing typing(Meaning meaning) {
        Typing typing = declared == null
                ? sampled(meaning)
                : breaksDeclaration ? declared.or(sampled(Meaning.AMOUNT)) : keepingOffsets(declared);
        if (!typing.isText() || !padded) {
            return typing;
        }
        return (longest > typing.type().precision() ? Typing.TEXT : typing).with(Typing.Blanks.KEEP);
    }

    /** A schema's dates and times may have an offset or not, and only one type of column keeps it. */
    private Typing keepingOffsets(Typing type) {
        if (type.type().kind() == Kind.TIMESTAMP && count > 0 && withOffset == count) {
            return Typing.of(ColumnType.of(Kind.TIMESTAMPTZ));
        }
        // In a time column, 24:00:00 would be the start of the day.
        return withOffset > 0 || hasEndOfDay ? text() : type;
    }

    private Typing sampled(Meaning meaning) {
        if (form == null || form == Form.TEXT || spacesAreValue || (form.isNumber() && isLabel(meaning))) {
            return text();
        }
        if (form == Form.DECIMAL || (form == Form.INTEGER && !WHOLE_AS_SEEN.contains(meaning))) {
            return Typing.decimal(WHOLE_DIGITS, Math.max(LEAST_SCALE, numerals.scale() + 2));
        }
        return Typing.of(ColumnType.of(form.kind));
    }

    /**
     * Whether numeric values should stay text. A decimal column returns 1.5 as 1.500000, so it is chosen only on
     * evidence of a quantity.
     */
    private boolean isLabel(Meaning meaning) {
        if (meaning != Meaning.AMOUNT && numerals.areCompactDates()) {
            return true;
        }
        boolean whole = form == Form.INTEGER;
        return switch (meaning) {
            case LABEL -> true;
            case IDENTIFIER -> !whole || padded || count < ENOUGH_IDENTIFIERS;
            case AMOUNT, MEASURED -> false;
            case COUNT -> whole && padded;
            case VOLUME -> whole || !numerals.areQuantities();
            case TIME -> numerals.couldBeTimesOfDay();
            case UNKNOWN ->
                whole ? padded || (shortest == longest && longest >= WIDTH_OF_A_CODE) : !numerals.areQuantities();
        };
    }

    private Typing text() {
        return LENGTHS.stream()
                .filter(length -> count > 0 && !hasLines && longest <= length / ROOM_IN_TEXT)
                .map(length -> Typing.of(ColumnType.text(length)))
                .findFirst()
                .orElse(Typing.TEXT);
    }
}
