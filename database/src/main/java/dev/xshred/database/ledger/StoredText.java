package dev.xshred.database.ledger;

import dev.xshred.database.ContentHash;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Texts;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes any string safe to store and to compare. NUL, half a surrogate pair and a final space, which databases refuse
 * or ignore, become U+241B and four hex digits, as does U+241B itself.
 */
public final class StoredText {
    private static final char ESCAPE = '\u241b';
    private static final Pattern ESCAPED = Pattern.compile(ESCAPE + "(\\p{XDigit}{4})");

    /** Short enough to stay within the limit even if every character is escaped. */
    private static final int KEPT_OF_LONG_KEY = 60;

    private StoredText() {}

    public static boolean fitsKey(String key) {
        return escape(key).length() <= LedgerTables.LONGEST_KEY;
    }

    /** The key itself or, if it is too long for the ledger, its start and a hash of the whole. */
    public static String asKey(String key) {
        return fitsKey(key) ? key : startOfShortened(key) + ContentHash.ofText(key);
    }

    /** Whether {@link #asKey} may have made it of a longer one. */
    public static boolean isShortened(String key) {
        return key.startsWith("...#", KEPT_OF_LONG_KEY);
    }

    /** Stands for a key that the ledger must find again, and should not show. */
    static String hash(String key) {
        return UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** What {@link #asKey} puts before the hash. */
    static String startOfShortened(String key) {
        return key.substring(0, Math.min(key.length(), KEPT_OF_LONG_KEY)) + "...#";
    }

    static String escape(String text) {
        StringBuilder escaped = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 0 || c == ESCAPE || (c == ' ' && i == text.length() - 1) || Texts.isLoneSurrogate(text, i)) {
                escaped = escaped == null ? new StringBuilder(text.substring(0, i)) : escaped;
                escaped.append(ESCAPE).append(HexFormat.of().toHexDigits(c));
            } else if (escaped != null) {
                escaped.append(c);
            }
        }
        return escaped == null ? text : escaped.toString();
    }

    static String unescape(String stored) {
        if (stored.indexOf(ESCAPE) < 0) {
            return stored;
        }
        return ESCAPED.matcher(stored)
                .replaceAll(match ->
                        Matcher.quoteReplacement(String.valueOf((char) HexFormat.fromHexDigits(match.group(1)))));
    }

    /** A row of the ledger, with its texts escaped. */
    static Row row(@Nullable Object... values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof String text) {
                values[i] = escape(text);
            }
        }
        return new Row(values);
    }

    static @Nullable String read(ResultSet row, int index) throws SQLException {
        String stored = row.getString(index);
        return stored == null ? null : unescape(stored);
    }
}
