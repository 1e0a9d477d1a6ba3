package dev.xshred.database.source;

import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.Sql;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.value.Spelling;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads pages of rows, each from where the one before ended. */
final class PageReader {
    private static final int FEWEST_ROWS = 16;
    private static final int FIRST_ROWS = 128;

    /** @param more whether rows remain up to the ceiling */
    record Rows(List<SourceRow> rows, boolean more) {}

    /** When a page was read, and that time as the version of rows that have none of their own. */
    private record Reading(Instant at, SourceVersion version) {}

    private final SourceConnection session;
    private final SourceTable table;
    private final SourceSpec spec;
    private final PageQuery query;
    private final List<SourceColumn> keyByName;
    private int expectedRows = FIRST_ROWS;

    PageReader(SourceConnection session, SourceTable table, SourceSpec spec) {
        this.session = session;
        this.table = table;
        this.spec = spec;
        this.query = new PageQuery(session.dialect(), table, spec);
        // Sorted by name so that keys match Debezium's, whose columns have no other order without their schema.
        this.keyByName = table.key().stream()
                .sorted(Comparator.comparing(SourceColumn::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    Rows read(Position position, @Nullable String ceiling, long most) throws SQLException {
        return read(Sql.of("1 = 1"), position, ceiling, most);
    }

    /** The rows that have one of these keys, as {@link SourceRow#key} spells them. */
    Rows read(List<String> keys, Position position) throws SQLException {
        List<Sql> any = new ArrayList<>(List.of(Sql.of("1 = 0")));
        for (String key : keys) {
            List<String> parts = Keys.parts(key, keyByName.size());
            if (parts.size() == keyByName.size()) {
                any.add(Sql.join(
                        "AND",
                        IntStream.range(0, parts.size())
                                .mapToObj(i -> Sql.compare(
                                        table.reference(keyByName.get(i)),
                                        "=",
                                        new Sql.Value(keyByName.get(i), parts.get(i))))
                                .toList()));
            }
        }
        return read(Sql.join("OR", any), position, null, Long.MAX_VALUE);
    }

    private Rows read(Sql only, Position position, @Nullable String ceiling, long most) throws SQLException {
        // Taken first, so that no row is older than its time of reading.
        Instant readAt = session.dialect().now(session.connection());
        int rows = (int) Math.min(most, Math.min(expectedRows, spec.bounds().pageRows()));
        Rows page = session.query(query.of(only, position, ceiling, rows), result -> read(result, readAt, position));
        if (page.more()) {
            // The server measures every candidate, so it is asked for little more than will fit.
            expectedRows = Math.max(FEWEST_ROWS, page.rows().size() * 2);
        }
        return page;
    }

    /** Of all rows, whatever the selection. Null if there are none. */
    @Nullable
    String highestVersion() throws SQLException {
        SourceColumn version = Objects.requireNonNull(table.version());
        return onlyVersion(Sql.of("SELECT MAX(" + table.reference(version) + ") FROM " + table.from()));
    }

    /**
     * The lowest version among the last {@code rows} rows up to the ceiling, ignoring the selection. Null if there are
     * none.
     */
    @Nullable
    String versionBack(String ceiling, int rows) throws SQLException {
        SourceColumn version = Objects.requireNonNull(table.version());
        String column = table.reference(version);
        Sql upTo = Sql.compare(column, "<=", new Sql.Value(version, ceiling));
        String last = session.dialect()
                .first(
                        rows,
                        column + " AS v",
                        "FROM " + table.from() + " WHERE " + upTo.text() + " ORDER BY " + column + " DESC");
        return onlyVersion(new Sql("SELECT MIN(v) FROM (" + last + ") newest", upTo.values()));
    }

    private @Nullable String onlyVersion(Sql select) throws SQLException {
        SourceColumn version = Objects.requireNonNull(table.version());
        return session.query(select, result -> Optional.ofNullable(result.next() ? version.read(result, 1) : null))
                .map(version::spell)
                .orElse(null);
    }

    long countAfter(Position position, int most) throws SQLException {
        return session.query(query.countAfter(position, most), result -> result.next() ? result.getLong(1) : 0L);
    }

    long count() throws SQLException {
        return session.query(query.count(), result -> result.next() ? result.getLong(1) : 0L);
    }

    private Rows read(ResultSet result, Instant readAt, Position start) throws SQLException {
        List<SourceRow> rows = new ArrayList<>();
        Reading reading = new Reading(readAt, Versions.ofReading(readAt));
        int follows = PageQuery.NOTHING_FOLLOWS;
        while (result.next()) {
            boolean laterTwin = follows == PageQuery.TWIN_FOLLOWS;
            Map<SourceColumn, Object> values = values(result);
            long size = result.getLong(query.columns().size() + 1);
            follows = result.getInt(query.columns().size() + 2);
            if (!laterTwin) {
                Finding refusal = refusal(size, follows);
                Position before =
                        rows.isEmpty() ? start : rows.get(rows.size() - 1).position();
                rows.add(row(values, refusal == null ? xml(result) : null, refusal, reading, before));
            }
        }
        return new Rows(rows, follows != PageQuery.NOTHING_FOLLOWS);
    }

    private Map<SourceColumn, Object> values(ResultSet result) throws SQLException {
        Map<SourceColumn, Object> values = new HashMap<>();
        int index = 1;
        for (SourceColumn column : query.columns()) {
            Object value = column.read(result, index++);
            if (value != null) {
                values.put(column, value);
            }
        }
        return values;
    }

    private @Nullable Finding refusal(long size, int follows) {
        if (follows == PageQuery.TWIN_FOLLOWS) {
            return Finding.of(
                    FindingCode.DUPLICATE_SOURCE_KEY,
                    "several source rows have this key; make key.column tell them apart");
        }
        if (size > query.largestSize()) {
            return Finding.of(
                    FindingCode.LIMIT,
                    "the document takes " + size + " bytes in the source; the limit is "
                            + spec.bounds().documentBytes()
                            + " (max.document.bytes)");
        }
        return null;
    }

    private @Nullable Xml xml(ResultSet result) throws SQLException {
        Object content = table.xml().read(result, query.columns().size() + 3);
        if (content instanceof byte[] bytes) {
            return Xml.of(bytes);
        }
        return content == null ? null : Xml.of((String) content);
    }

    private SourceRow row(
            Map<SourceColumn, Object> values,
            @Nullable Xml xml,
            @Nullable Finding refusal,
            Reading reading,
            Position before) {
        String key = Keys.spell(
                keyByName.stream().map(column -> required(values, column)).toList());
        Map<String, @Nullable String> source = new LinkedHashMap<>();
        table.source().forEach((name, column) -> {
            Object value = values.get(column);
            source.put(name, value == null ? null : Spelling.of(value));
        });
        SourceColumn versionColumn = table.version();
        String versionText = versionColumn == null ? null : versionColumn.spell(required(values, versionColumn));
        // A key is the same in every version of its row, so it cannot say which is newer.
        SourceVersion version =
                versionText == null || versionColumn == null || table.key().contains(versionColumn)
                        ? reading.version()
                        : Versions.of(versionColumn, versionText);
        List<String> lastKey = table.key().stream()
                .map(column -> column.spell(required(values, column)))
                .toList();
        return new SourceRow(
                new Document(key, xml, source),
                refusal,
                version,
                reading.at(),
                before,
                new Position(versionText, lastKey, false));
    }

    private Object required(Map<SourceColumn, Object> values, SourceColumn column) {
        Object value = values.get(column);
        if (value == null) {
            throw SourceChecks.nullIn(column, table);
        }
        return value;
    }
}
