package dev.xshred.database.catalog;

import dev.xshred.database.Side;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What people have attached to a table, beside its columns and its primary key.
 *
 * @param owner as SQL; null where a table belongs to the owner of its schema
 * @param comments by column, and the table's own under the empty name
 * @param immovable in words, whatever else there is, which cannot be given to another table
 */
public record Attachments(
        @Nullable String owner,
        List<Grant> grants,
        Map<String, String> comments,
        List<Part> parts,
        List<String> immovable) {
    /** Among the immovable. */
    public static final String ROW_SECURITY = "row-level security";

    /**
     * @param column null for the whole table
     * @param grantee as SQL
     */
    public record Grant(
            Form form, String privilege, @Nullable String column, String grantee) {
        public enum Form {
            GRANT,
            WITH_GRANT_OPTION,
            DENY
        }
    }

    /**
     * An index, a constraint or a setting.
     *
     * @param definition the SQL that follows its name and its table
     * @param referred null unless it is a foreign key. The definition then ends with what is said of that table
     */
    public record Part(Kind kind, String name, String definition, StoredTable.@Nullable Name referred) {
        public enum Kind {
            INDEX,
            UNIQUE_INDEX,
            /** A constraint that has an index of its name. */
            UNIQUE_KEY,
            CHECK,
            FOREIGN_KEY,
            SETTING
        }

        /** A text in quotes, a name in quotes or brackets, or a word that is no function and no type. */
        private static final Pattern TOKEN = Pattern.compile(
                "'(?:[^']|'')*+'| REFERENCES .*|\"((?:[^\"]|\"\")++)\"|(?<!ARRAY)\\[((?:[^\\]]|\\]\\])++)\\]|(?<![:\\w])([a-z_][a-z0-9_$]*+)(?!\\()",
                Pattern.DOTALL);

        /** Up to the bracket that ends the referred columns. A name in quotes may have one too. */
        private static final Pattern THROUGH_REFERRED =
                Pattern.compile("(?:(?:\"[^\"]*+\"|\\[(?:[^\\]]|\\]\\])*+\\]|[^\"\\[)])*+\\)){2}");

        /** What a foreign key says after the referred columns, such as {@code ON DELETE CASCADE}. */
        public String actions() {
            return THROUGH_REFERRED.matcher(definition).replaceFirst("").replace(" NOT VALID", "");
        }

        /** Those of its table that it names, in order. */
        public List<String> columns(StoredTable table) {
            return kind == Kind.SETTING
                    ? List.of()
                    : TOKEN.matcher(definition)
                            .results()
                            .map(Part::nameIn)
                            .flatMap(Optional::stream)
                            .flatMap(word -> table.column(word).stream())
                            .map(StoredColumn::name)
                            .distinct()
                            .toList();
        }

        /** @param renamed by a column's name, what is to stand in its place */
        public Part renaming(Map<String, String> renamed) {
            return new Part(
                    kind,
                    name,
                    TOKEN.matcher(definition)
                            .replaceAll(token -> Matcher.quoteReplacement(
                                    nameIn(token).map(renamed::get).orElse(token.group()))),
                    referred);
        }

        /** Whether it is what that side has made of another table's part. The server may have spelled it anew. */
        public boolean standsFor(Part other, Side side) {
            return kind == other.kind
                    && (name.equals(other.name)
                            || name.equals(side.name(other.name))
                            || unquoted(definition).equals(unquoted(other.definition)));
        }

        private static String unquoted(String sql) {
            return sql.replaceAll("[\"\\[\\]()]", "");
        }

        private static Optional<String> nameIn(MatchResult token) {
            return Optional.ofNullable(token.group(1))
                    .map(quoted -> quoted.replace("\"\"", "\""))
                    .or(() -> Optional.ofNullable(token.group(2)).map(quoted -> quoted.replace("]]", "]")))
                    .or(() -> Optional.ofNullable(token.group(3)));
        }
    }
}
