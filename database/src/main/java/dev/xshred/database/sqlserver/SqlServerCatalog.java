package dev.xshred.database.sqlserver;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredColumn.Generation;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.engine.layout.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads table definitions from the sys views, which show only the tables on which the login has some right. */
final class SqlServerCatalog {
    static final String VIEW_DEFINITION = "VIEW DEFINITION";

    private static final String TABLES = """
            SELECT object_id, name, 0 FROM sys.tables WHERE schema_id = SCHEMA_ID(?)
            UNION ALL SELECT object_id, name, 1 FROM sys.views WHERE schema_id = SCHEMA_ID(?)""";

    private static final String COLUMNS = """
            SELECT column_id, name, COALESCE(TYPE_NAME(system_type_id), TYPE_NAME(user_type_id)), max_length,
                   precision, scale, collation_name,
                   CASE WHEN TYPE_NAME(system_type_id) IN ('char', 'varchar', 'text')
                        THEN CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int) END,
                   is_nullable, is_identity, is_computed, generated_always_type, encryption_type, default_object_id,
                   CASE WHEN default_object_id <> 0 THEN OBJECT_DEFINITION(default_object_id) END, object_id
            FROM sys.columns WHERE object_id IN (%s) ORDER BY column_id""";

    private static final String INDEXES = """
            SELECT index_id, name, is_unique, ignore_dup_key, has_filter, object_id FROM sys.indexes
            WHERE object_id IN (%s) AND is_disabled = 0 AND is_hypothetical = 0""";

    private static final String INDEX_COLUMNS = """
            SELECT index_id, column_id, object_id FROM sys.index_columns
            WHERE object_id IN (%s) AND key_ordinal > 0 ORDER BY key_ordinal""";

    private static final String FOREIGN_KEYS = """
            SELECT constraint_object_id, parent_object_id, parent_column_id, referenced_object_id,
                   OBJECT_SCHEMA_NAME(parent_object_id), OBJECT_NAME(parent_object_id),
                   OBJECT_SCHEMA_NAME(referenced_object_id), OBJECT_NAME(referenced_object_id),
                   (SELECT name FROM sys.columns WHERE object_id = referenced_object_id AND column_id = referenced_column_id)
            FROM sys.foreign_key_columns WHERE parent_object_id IN (%1$s) OR referenced_object_id IN (%1$s)""";

    private static final List<String> PRIVILEGES = List.of("SELECT", "INSERT", "UPDATE", "DELETE", "ALTER");

    /** A literal in any number of brackets. */
    private static final Pattern CONSTANT =
            Pattern.compile("\\(*(?:N?'(?:[^']|'')*+'|[-+]?\\(*\\$?-?[\\d.]+(?:e[-+]?\\d+)?|0x\\p{XDigit}*)\\)*");

    /** A sequence may not be used inside an expression, and an old bound default is a whole statement. */
    private static final Pattern NO_EXPRESSION = Pattern.compile("(?is)NEXT\\s+VALUE\\s+FOR|CREATE\\s+DEFAULT");

    private record Found(int id, StoredTable.Name name, boolean isView) {}

    private record Index(int id, @Nullable String name, boolean unique, boolean ignoresDuplicates, boolean filtered) {}

    /** @param hiddenDefault whether it has a default that the login may not read */
    private record Column(int id, StoredColumn stored, boolean hiddenDefault) {}

    /** One column of a foreign key. */
    private record Reference(
            int key,
            int from,
            int column,
            int to,
            StoredTable.Name fromName,
            StoredTable.Name toName,
            String toColumn) {}

    private record IndexColumn(int index, int column) {}

    private final CatalogQuery query;
    private final Dialect dialect;

    SqlServerCatalog(Connection connection, Dialect dialect) {
        this.query = new CatalogQuery(connection);
        this.dialect = dialect;
    }

    @Nullable
    String defaultSchema() throws SQLException {
        return query
                .list("SELECT name FROM sys.schemas WHERE schema_id = SCHEMA_ID()", row -> row.getString(1))
                .stream()
                .findFirst()
                .orElse(null);
    }

    boolean hasSchema(String schema) throws SQLException {
        return !query.list("SELECT 1 FROM sys.schemas WHERE name = ?", row -> true, schema)
                .isEmpty();
    }

    /** Names are compared here, since the database's collation may or may not ignore case. */
    List<StoredTable> tables(String schema, List<String> names) throws SQLException {
        List<Found> found = query
                .list(
                        TABLES,
                        row -> new Found(
                                row.getInt(1), new StoredTable.Name(schema, row.getString(2)), row.getInt(3) == 1),
                        schema,
                        schema)
                .stream()
                .filter(table -> names.stream().anyMatch(table.name().table()::equalsIgnoreCase))
                .toList();
        if (found.isEmpty()) {
            return List.of();
        }
        String ids = found.stream().map(table -> Integer.toString(table.id())).collect(Collectors.joining(", "));
        IntFunction<List<Column>> columns = byTable(COLUMNS.formatted(ids), SqlServerCatalog::column);
        IntFunction<List<Index>> indexes = byTable(INDEXES.formatted(ids), SqlServerCatalog::index);
        IntFunction<List<IndexColumn>> parts =
                byTable(INDEX_COLUMNS.formatted(ids), row -> new IndexColumn(row.getInt(1), row.getInt(2)));
        List<Reference> references = query.list(FOREIGN_KEYS.formatted(ids), SqlServerCatalog::reference);
        List<StoredTable> tables = new ArrayList<>();
        for (Found table : found) {
            tables.add(table(
                    table, columns.apply(table.id()), indexes.apply(table.id()), parts.apply(table.id()), references));
        }
        return tables;
    }

    private <T> IntFunction<List<T>> byTable(String sql, CatalogQuery.Mapper<T> mapper) throws SQLException {
        List<Map.Entry<Integer, T>> rows = query.list(sql, row -> Map.entry(row.getInt("object_id"), mapper.map(row)));
        return id -> rows.stream()
                .filter(row -> row.getKey() == id)
                .map(Map.Entry::getValue)
                .toList();
    }

    List<Trigger> triggers(List<StoredTable> tables) throws SQLException {
        List<Trigger> triggers = new ArrayList<>();
        for (StoredTable table : tables) {
            triggers.addAll(query.list(
                    "SELECT name FROM sys.triggers WHERE parent_id = OBJECT_ID(?) AND is_disabled = 0 ORDER BY name",
                    row -> new Trigger(row.getString(1), table.name().table(), row.getString(1)),
                    qualified(table.name())));
        }
        return triggers;
    }

    String typesStamp(List<StoredTable> tables) throws SQLException {
        String sql = "SELECT CONCAT(object_id, ' ', column_id, ' ', system_type_id, ' ', max_length, ' ', precision,"
                + " ' ', scale), collation_name FROM sys.columns WHERE object_id IN (OBJECT_ID(?)"
                + ", OBJECT_ID(?)".repeat(tables.size() - 1) + ") ORDER BY object_id, column_id";
        Object[] names = tables.stream().map(table -> qualified(table.name())).toArray();
        return String.join(",", query.list(sql, row -> row.getString(1) + row.getString(2), names));
    }

    private StoredTable table(
            Found found, List<Column> columns, List<Index> indexes, List<IndexColumn> parts, List<Reference> references)
            throws SQLException {
        Map<Integer, String> names = new LinkedHashMap<>();
        columns.forEach(column -> names.put(column.id(), column.stored().name()));
        Set<String> privileges = privileges(found);
        if (columns.stream().noneMatch(Column::hiddenDefault)) {
            privileges.add(VIEW_DEFINITION);
        }
        return new StoredTable(
                found.name(),
                columns.stream().map(Column::stored).toList(),
                indexes(found, indexes, parts, names),
                foreignKeys(found, references, names),
                references.stream()
                        .filter(reference -> reference.to() == found.id())
                        .map(Reference::fromName)
                        .distinct()
                        .toList(),
                privileges,
                new StoredTable.Traits(found.isView(), false, List.of(), List.of()));
    }

    private Set<String> privileges(Found found) throws SQLException {
        String sql = PRIVILEGES.stream()
                .map(privilege -> "HAS_PERMS_BY_NAME(" + SqlServerTarget.text(qualified(found.name())) + ", 'OBJECT', '"
                        + privilege + "')")
                .collect(Collectors.joining(", ", "SELECT ", ""));
        return query.list(sql, row -> {
                    Set<String> held = new HashSet<>();
                    for (int i = 0; i < PRIVILEGES.size(); i++) {
                        // Null means that the server cannot tell. The statement that needs the right will.
                        if (row.getInt(i + 1) == 1 || row.wasNull()) {
                            held.add(PRIVILEGES.get(i));
                        }
                    }
                    return held;
                })
                .get(0);
    }

    private static List<StoredTable.Index> indexes(
            Found found, List<Index> all, List<IndexColumn> parts, Map<Integer, String> names) {
        List<StoredTable.Index> indexes = new ArrayList<>();
        for (Index index : all) {
            if (index.ignoresDuplicates()) {
                throw new SetupException("index " + index.name() + " of " + found.name()
                        + " would discard rows without an error; rebuild it with IGNORE_DUP_KEY = OFF");
            }
            List<String> columns = parts.stream()
                    .filter(part -> part.index() == index.id())
                    .map(part -> Objects.requireNonNull(names.get(part.column())))
                    .toList();
            if (!columns.isEmpty() && !index.filtered()) {
                indexes.add(new StoredTable.Index(columns, index.unique()));
            }
        }
        return indexes;
    }

    private static List<StoredTable.ForeignKey> foreignKeys(
            Found found, List<Reference> references, Map<Integer, String> names) {
        return references.stream()
                .filter(reference -> reference.from() == found.id())
                .collect(Collectors.groupingBy(Reference::key))
                .values()
                .stream()
                .map(parts -> new StoredTable.ForeignKey(
                        parts.stream()
                                .map(part -> Objects.requireNonNull(names.get(part.column())))
                                .toList(),
                        parts.get(0).toName(),
                        parts.stream().map(Reference::toColumn).toList(),
                        false))
                .toList();
    }

    private static Index index(ResultSet row) throws SQLException {
        return new Index(row.getInt(1), row.getString(2), row.getBoolean(3), row.getBoolean(4), row.getBoolean(5));
    }

    private static Reference reference(ResultSet row) throws SQLException {
        return new Reference(
                row.getInt(1),
                row.getInt(2),
                row.getInt(3),
                row.getInt(4),
                name(row, 5),
                name(row, 7),
                Objects.requireNonNullElse(row.getString(9), "?"));
    }

    /** A table that the login may not see has no name. */
    private static StoredTable.Name name(ResultSet row, int first) throws SQLException {
        return new StoredTable.Name(
                Objects.requireNonNullElse(row.getString(first), "?"),
                Objects.requireNonNullElse(row.getString(first + 1), "?"));
    }

    private static Column column(ResultSet row) throws SQLException {
        SqlServerTypes.Declared type = new SqlServerTypes.Declared(
                Objects.requireNonNullElse(row.getString(3), "user-defined"),
                row.getInt(4),
                row.getInt(5),
                row.getInt(6));
        Generation generation = row.getBoolean(10) ? Generation.IDENTITY : Generation.NONE;
        if (row.getBoolean(11) || row.getInt(12) != 0 || type.base().equals("timestamp")) {
            generation = Generation.COMPUTED;
        }
        boolean encrypted = row.getInt(13) != 0;
        boolean hasDefault = row.getInt(14) != 0 && generation != Generation.COMPUTED;
        String definition = row.getString(15);
        StoredColumn stored = new StoredColumn(
                row.getString(2),
                (encrypted ? "encrypted " : "") + type.sql(),
                encrypted ? null : type.nearest(),
                row.getString(7),
                row.getBoolean(9),
                hasDefault ? fallback(definition, type) : null,
                generation,
                Narrowings.of(type, row.getInt(8)));
        return new Column(row.getInt(1), stored, hasDefault && definition == null);
    }

    /**
     * The default as an expression of the column's type. Without the cast, {@code COALESCE(code, 0)} would turn the
     * text 007 into 7. A default that is no expression gives null, which the column refuses.
     */
    static StoredColumn.Default fallback(@Nullable String definition, SqlServerTypes.Declared type) {
        boolean constant = definition != null && isConstant(definition);
        String value = definition;
        if (definition == null
                || (!constant && NO_EXPRESSION.matcher(definition).find())) {
            value = "NULL";
        } else if (definition.contains("newsequentialid()") && !constant) {
            value = "NEWID()";
        }
        return new StoredColumn.Default("CAST(" + value + " AS " + unicodeTwin(type) + ")", constant);
    }

    static boolean isConstant(String definition) {
        return CONSTANT.matcher(definition).matches();
    }

    /** A cast to varchar would go through the database's code page, which need not be the column's. */
    private static String unicodeTwin(SqlServerTypes.Declared type) {
        ColumnType nearest = type.nearest();
        if (nearest == null || nearest.kind() != ColumnType.Kind.TEXT) {
            return type.sql();
        }
        boolean padded = type.base().equals("char") || type.base().equals("nchar");
        return padded && type.length() <= SqlServerTypes.LONGEST_NVARCHAR
                ? "nchar(" + type.length() + ")"
                : SqlServerTypes.nvarchar(type.length());
    }

    private String qualified(StoredTable.Name name) {
        return dialect.qualify(name.schema(), name.table());
    }
}
