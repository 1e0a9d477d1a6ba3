package dev.xshred.database.source;

import dev.xshred.database.Fault;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.SourceColumn.Kind;
import dev.xshred.database.dialect.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The source's table or query, with the settings' names matched to its columns.
 *
 * @param from SQL for after {@code FROM}
 * @param version null in full mode
 * @param source the columns for {@code $source}, by the names under which they were asked for
 * @param filter the condition for rows that count at all
 */
record SourceTable(
        Dialect dialect,
        String from,
        List<SourceColumn> key,
        SourceColumn xml,
        @Nullable SourceColumn version,
        Map<String, SourceColumn> source,
        Sql filter) {
    private static final String ALIAS = "src";
    private static final Pattern NAME_PART = Pattern.compile("\"((?:[^\"]|\"\")+)\"|\\[((?:[^]]|]])+)]|([^.]+)");
    private static final Pattern CLOSING_SEMICOLON = Pattern.compile(";\\s*$");

    /** @throws InvalidSource if the relation cannot be read, or lacks a column */
    static SourceTable inspect(SourceConnection session, Dialect dialect, SourceSpec spec) throws SQLException {
        Described relation = describe(session, dialect, spec.relation());
        return of(dialect, relation.from(), relation.columns(), spec)
                .listedIn(spec.relation().listedIn(), session);
    }

    /** @param from SQL for after {@code FROM} */
    record Described(String from, List<SourceColumn> columns) {}

    /** @throws InvalidSource if the relation cannot be read */
    static Described describe(SourceConnection session, Dialect dialect, SourceSpec.Relation relation)
            throws SQLException {
        List<String> faults = new ArrayList<>();
        for (String from : spellings(dialect, relation)) {
            try {
                return new Described(
                        from,
                        session.dialect().describe(session.connection(), "SELECT * FROM " + from + " WHERE 1 = 0"));
            } catch (SQLException e) {
                if (dialect.classify(e) == Fault.PASSING) {
                    throw e;
                }
                faults.add(dialect.describeSetup(e));
            }
        }
        String remedy = relation.isQuery()
                ? "It must be one SELECT that can stand in brackets after FROM, on tables that the login may read."
                : "Check its name and schema, and that the login has SELECT on it.";
        throw new InvalidSource(
                relation.setting(), "the " + relation.setting() + " cannot be read: " + faults.get(0) + ". " + remedy);
    }

    // A name stands as typed or, as PostgreSQL would take it without quotes, in lower case.
    private static List<String> spellings(Dialect dialect, SourceSpec.Relation relation) {
        String text = relation.text().strip();
        if (relation.isQuery()) {
            // The line break ends a closing comment.
            return List.of("(" + CLOSING_SEMICOLON.matcher(text).replaceFirst("") + "\n) " + ALIAS);
        }
        String qualified = relation.schema() != null && parts(text).size() == 1 ? relation.schema() + "." + text : text;
        return Stream.of(qualified, text)
                .flatMap(name -> quoted(dialect, name))
                .distinct()
                .map(name -> name + " " + ALIAS)
                .toList();
    }

    private static Stream<String> quoted(Dialect dialect, String name) {
        return Stream.of(name, name.toLowerCase(Locale.ROOT))
                .distinct()
                .map(spelling -> parts(spelling).stream().map(dialect::quote).collect(Collectors.joining(".")));
    }

    private SourceTable listedIn(@Nullable String list, SourceConnection session) throws SQLException {
        String matches = key.stream()
                .map(column -> "listed." + dialect.quote(column.name()) + " = " + reference(column))
                .collect(Collectors.joining(" AND "));
        for (String name :
                list == null ? List.<String>of() : quoted(dialect, list).toList()) {
            String listed = "EXISTS (SELECT 1 FROM " + name + " listed WHERE " + matches + ")";
            try {
                session.query(Sql.of("SELECT 1 FROM " + from + " WHERE 1 = 0 AND " + listed), ResultSet::next);
                return new SourceTable(dialect, from, key, xml, version, source, Sql.of(listed));
            } catch (SQLException e) {
                if (dialect.classify(e) == Fault.PASSING) {
                    throw e;
                }
                LoggerFactory.getLogger(SourceTable.class)
                        .info("The rows are not held to {}: {}", name, dialect.describeSetup(e));
            }
        }
        return this;
    }

    private static List<String> parts(String name) {
        List<String> parts = new ArrayList<>();
        for (Matcher part = NAME_PART.matcher(name); part.find(); ) {
            if (part.group(1) != null) {
                parts.add(part.group(1).replace("\"\"", "\""));
            } else {
                parts.add(part.group(2) != null ? part.group(2).replace("]]", "]") : part.group(3));
            }
        }
        return parts;
    }

    private static SourceTable of(Dialect dialect, String from, List<SourceColumn> columns, SourceSpec spec) {
        List<SourceColumn> key = spec.keyColumns().stream()
                .map(name -> find(columns, name, SourceSpec.KEY_COLUMN))
                .distinct()
                .toList();
        if (key.isEmpty()) {
            throw new InvalidSource(SourceSpec.KEY_COLUMN, "name the column or columns that tell one row from another");
        }
        SourceColumn xml = find(columns, spec.xmlColumn(), SourceSpec.XML_COLUMN);
        if (xml.kind() != Kind.TEXT && xml.kind() != Kind.BINARY) {
            throw new InvalidSource(
                    SourceSpec.XML_COLUMN,
                    "the column " + xml.name() + " is of type " + xml.type()
                            + "; name a text, xml or binary column, or convert this one in a query");
        }
        SourceColumn version = version(columns, spec.versioning());
        Map<String, SourceColumn> source = new LinkedHashMap<>();
        List<String> names = spec.sourceColumns();
        if (names != null) {
            names.forEach(name -> source.put(name, find(columns, name, SourceSpec.SOURCE_COLUMNS)));
        } else {
            // A table's other columns stay at home unless asked for: they may be none of the pipeline's business.
            columns.stream()
                    .filter(column -> spec.relation().isQuery()
                            ? !column.equals(xml)
                            : key.contains(column) || column.equals(version))
                    .forEach(column -> source.put(column.name(), column));
        }
        return new SourceTable(dialect, from, key, xml, version, source, Sql.of("1 = 1"));
    }

    private static @Nullable SourceColumn version(List<SourceColumn> columns, SourceSpec.Versioning versioning) {
        Mode mode = versioning.mode();
        if (mode == Mode.FULL) {
            return null;
        }
        if (versioning.column() != null) {
            return find(columns, versioning.column(), SourceSpec.VERSION_COLUMN);
        }
        throw new InvalidSource(SourceSpec.VERSION_COLUMN, mode.askForColumn(SourceSpec.VERSION_COLUMN));
    }

    static SourceColumn find(List<SourceColumn> columns, String name, String setting) {
        String bare = String.join(".", parts(name.strip()));
        List<SourceColumn> found =
                columns.stream().filter(column -> column.name().equals(bare)).toList();
        if (found.isEmpty()) {
            found = columns.stream()
                    .filter(column -> column.name().equalsIgnoreCase(bare))
                    .toList();
        }
        if (found.size() != 1) {
            throw new InvalidSource(
                    setting,
                    "the source has " + (found.isEmpty() ? "no" : "more than one") + " column " + name
                            + "; its columns are "
                            + columns.stream().map(SourceColumn::name).collect(Collectors.joining(", ")));
        }
        return found.get(0);
    }

    String reference(SourceColumn column) {
        return ALIAS + "." + dialect.quote(column.name());
    }

    /** The columns that rows are read in the order of. */
    List<SourceColumn> order() {
        return Stream.concat(Stream.ofNullable(version), key.stream())
                .distinct()
                .toList();
    }
}
