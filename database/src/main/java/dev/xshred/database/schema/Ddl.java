package dev.xshred.database.schema;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.ledger.FormatOne;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds DDL statements. Where a table exists, its own spelling of names is used. */
public final class Ddl {
    /** Leaves room for a suffix within the 63 bytes of the shortest limit on names. */
    private static final int INDEX_STEM = 40;

    private final Dialect dialect;
    private final TargetDialect target;
    private final Model model;

    /** The real definitions that a new table takes on. */
    public interface Model {
        Optional<StoredColumn> of(Table table, String column);

        /** What follows the referred columns in the link's foreign key. */
        default String actions(Table table, Link link) {
            return "";
        }
    }

    public Ddl(Dialect dialect, TargetDialect target) {
        this(dialect, target, (table, column) -> Optional.empty());
    }

    public Ddl(Dialect dialect, TargetDialect target, Model model) {
        this.dialect = dialect;
        this.target = target;
        this.model = model;
    }

    /** Whether a column is part of the table's key or of the link to its parent. */
    public static boolean identifies(Table table, String column) {
        return table.key().contains(column)
                || (table.parent() != null && table.parent().columns().contains(column));
    }

    String createSchema(String schema) {
        return target.createSchema(dialect.quote(schema));
    }

    /**
     * Only keys are NOT NULL, so that a contract can be relaxed and another pipeline can share the table.
     *
     * @param deferred the links that get no foreign key yet
     */
    public String createTable(StoredSchema schema, Table table, Layout layout, List<Link> deferred) {
        List<String> parts = new ArrayList<>();
        String id = table.id();
        if (id != null) {
            parts.add(model.of(table, id)
                    .map(real -> define(id, real))
                    .orElse(dialect.quote(id) + " " + target.generatedId()));
        }
        for (Column column : table.columns()) {
            Optional<StoredColumn> real = model.of(table, column.name());
            parts.add(dialect.quote(column.name()) + " " + type(schema, table, column, layout)
                    + real.map(Ddl::fallback).orElse("")
                    + (identifies(table, column.name())
                                    || real.filter(some -> !some.nullable()).isPresent()
                            ? " NOT NULL"
                            : ""));
        }
        parts.add("PRIMARY KEY " + columns(schema, table, table.identity()));
        if (table.id() != null) {
            parts.add("UNIQUE " + columns(schema, table, table.key()));
        }
        for (Link link : links(table, layout)) {
            references(schema, layout.table(link.table()))
                    .filter(clause -> !deferred.contains(link))
                    .ifPresent(clause -> parts.add("FOREIGN KEY " + columns(schema, table, link.columns()) + clause
                            + model.actions(table, link)));
        }
        return create(schema, table, parts);
    }

    /** To its parent, to its enclosing row, and from its own columns to shared tables. */
    public static List<Link> links(Table table, Layout layout) {
        List<Link> links = new ArrayList<>();
        Stream.of(table.parent(), table.enclosing()).filter(Objects::nonNull).forEach(links::add);
        List<String> linking =
                links.stream().flatMap(link -> link.columns().stream()).toList();
        for (Column column : table.columns()) {
            if (column.refers() != null
                    && layout.table(column.refers()).isShared()
                    && !linking.contains(column.name())) {
                links.add(new Link(column.refers(), List.of(column.name())));
            }
        }
        return links;
    }

    /** Empty if the table exists without the unique index that a foreign key needs. */
    private Optional<String> references(StoredSchema schema, Table referred) {
        boolean possible = schema.table(referred.name())
                .map(stored -> stored.hasUniqueKey(referred.identity())
                        && !stored.traits().isView())
                .orElse(true);
        return possible
                ? Optional.of(
                        " REFERENCES " + name(schema, referred) + " " + columns(schema, referred, referred.identity()))
                : Optional.empty();
    }

    /** A link has the type of the column that it leads to. A foreign key may demand the very same, and its collation. */
    private String type(StoredSchema schema, Table table, Column column, Layout layout) {
        Link link = column.refers() != null
                ? new Link(column.refers(), List.of(column.name()))
                : links(table, layout).stream()
                        .filter(some -> some.columns().contains(column.name()))
                        .findFirst()
                        .orElse(null);
        if (link == null && model.of(table, column.name()).isPresent()) {
            return typeOf(model.of(table, column.name()).orElseThrow());
        }
        if (link == null) {
            return target.typeName(
                    column.type(), identifies(table, column.name()) ? TargetDialect.Use.KEY : TargetDialect.Use.VALUE);
        }
        Table above = layout.table(link.table());
        String name = above.identity().get(link.columns().indexOf(column.name()));
        return schema.table(above.name())
                .flatMap(stored -> stored.column(name))
                .or(() -> above.id() == null ? Optional.empty() : model.of(above, name))
                .map(Ddl::typeOf)
                .orElseGet(() -> above.id() != null
                        ? target.typeName(ColumnType.of(Kind.BIGINT), TargetDialect.Use.KEY)
                        : above.equals(table) && name.equals(column.name())
                                ? target.typeName(column.type(), TargetDialect.Use.KEY)
                                : type(schema, above, above.column(name), layout));
    }

    private static String typeOf(StoredColumn real) {
        return real.sqlType() + (real.collation() == null ? "" : " COLLATE " + real.collation());
    }

    private static String fallback(StoredColumn real) {
        return real.fallback() == null ? "" : " DEFAULT " + real.fallback().sql();
    }

    /** A column like one that exists. */
    public String define(String name, StoredColumn real) {
        return dialect.quote(name) + " "
                + (real.generation() == StoredColumn.Generation.IDENTITY
                        ? target.generatedId().replaceFirst("^\\w+", real.sqlType())
                        : typeOf(real) + fallback(real) + (real.nullable() ? "" : " NOT NULL"));
    }

    /** Those that a new table needs beside its keys. */
    public List<String> linkIndexes(StoredSchema schema, Table table) {
        List<String> statements = new ArrayList<>();
        List<List<String>> indexed = new ArrayList<>(List.of(table.key()));
        for (List<String> columns : IndexAdvice.linkColumns(table)) {
            if (indexed.stream().noneMatch(index -> StoredTable.leads(columns, index))) {
                indexed.add(columns);
                statements.add(createIndex(schema, table, new StoredTable.Index(columns, false)));
            }
        }
        return statements;
    }

    /** For a link that was left out when both tables were created. */
    public String addForeignKey(StoredSchema schema, Table table, Link link, Layout layout) {
        return "ALTER TABLE " + name(schema, table) + " ADD FOREIGN KEY " + columns(schema, table, link.columns())
                + references(schema, layout.table(link.table())).orElseThrow() + model.actions(table, link);
    }

    /** Of a table that is new, or of those of its columns that are. */
    public List<String> comments(StoredSchema schema, Table table, List<Column> added) {
        Optional<StoredTable> stored = schema.table(table.name());
        String name = stored.map(real -> real.name().table()).orElse(schema.nameOf(table.name()));
        List<String> comments = new ArrayList<>();
        if (stored.isEmpty() && table.description() != null) {
            comments.add(target.comment(schema.name(), name, null, table.description()));
        }
        for (Column column : added) {
            if (column.description() != null) {
                comments.add(target.comment(schema.name(), name, column.name(), column.description()));
            }
        }
        return comments;
    }

    public List<String> createLedgerTable(StoredSchema schema, Table table) {
        List<String> parts = new ArrayList<>();
        for (Column column : table.columns()) {
            boolean bounded = column.type().kind() == Kind.TEXT && column.type().precision() > 0;
            parts.add(define(column, bounded ? TargetDialect.Use.EXACT_KEY : TargetDialect.Use.VALUE)
                    + (column.required() ? " NOT NULL" : ""));
        }
        parts.add("PRIMARY KEY " + columns(schema, table, table.key()));
        List<String> statements = new ArrayList<>(List.of(create(schema, table, parts)));
        for (StoredTable.Index index : LedgerTables.sparseIndexes(table)) {
            String last = index.columns().get(index.columns().size() - 1);
            statements.add(createIndex(schema, table, index) + " WHERE " + dialect.quote(last) + " IS NOT NULL");
        }
        return statements;
    }

    public String addColumn(StoredSchema schema, Table table, Column column, Layout layout) {
        String references = column.refers() == null
                ? ""
                : references(schema, layout.table(column.refers())).orElse("");
        return target.addColumn(
                name(schema, table),
                dialect.quote(column.name()) + " " + type(schema, table, column, layout) + references);
    }

    public boolean spellsAlike(ColumnType one, ColumnType other) {
        return target.typeName(one, TargetDialect.Use.VALUE).equals(target.typeName(other, TargetDialect.Use.VALUE));
    }

    public String widenColumn(StoredTable.Name table, Column column, StoredColumn real) {
        String type = target.typeName(column.type(), TargetDialect.Use.VALUE);
        return "ALTER TABLE " + dialect.qualify(table.schema(), table.table()) + " ALTER COLUMN "
                + dialect.quote(real.name()) + " " + target.retyping(type, real);
    }

    /**
     * No entry is rewritten, so the size of the ledger hardly matters. A DBA may run these outside a transaction and be
     * interrupted, so what has been done is left out.
     */
    List<String> migrateFromFormatOne(StoredSchema ledger) {
        Table documents = LedgerTables.DOCUMENTS;
        StoredTable stored = ledger.table(documents.name()).orElseThrow();
        String table = name(ledger, documents);
        List<String> statements = new ArrayList<>();
        LedgerTables.ALL.stream()
                .filter(wanted -> ledger.table(wanted.name()).isEmpty())
                .forEach(missing -> statements.addAll(createLedgerTable(ledger, missing)));
        FormatOne.ADDED_COLUMNS.stream()
                .filter(column -> stored.column(column).isEmpty())
                .forEach(column -> statements.add(
                        target.addColumn(table, define(documents.column(column), TargetDialect.Use.VALUE))));
        statements.add(FormatOne.moveBlockers(table, name(ledger, LedgerTables.WAITS)));
        statements.addAll(target.dropColumns(
                table,
                FormatOne.DROPPED_COLUMNS.stream()
                        .filter(column -> stored.column(column).isPresent())
                        .map(dialect::quote)
                        .toList(),
                dialect.quote(indexName(documents, FormatOne.DROPPED_INDEX))));
        return statements;
    }

    String createIndex(StoredSchema schema, Table table, StoredTable.Index index) {
        return "CREATE " + (index.unique() ? "UNIQUE " : "") + "INDEX "
                + dialect.quote(schema.side().name(indexName(table, index))) + " ON " + name(schema, table) + " "
                + columns(schema, table, index.columns());
    }

    private static String indexName(Table table, StoredTable.Index index) {
        String stem = table.name().replaceAll("\\W", "");
        return stem.substring(0, Math.min(stem.length(), INDEX_STEM)) + "_"
                + HexFormat.of().toHexDigits((table.name() + index.columns()).hashCode()) + "_idx";
    }

    List<String> baseGrants(List<StoredSchema> schemas, String login) {
        List<String> names = schemas.stream()
                .map(StoredSchema::name)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return target.baseGrants(names, login);
    }

    String grant(List<String> privileges, StoredSchema schema, Table table, String login) {
        return "GRANT " + String.join(", ", privileges) + " ON " + name(schema, table) + " TO " + dialect.quote(login);
    }

    String grant(String privileges, StoredTable.Sequence sequence, String login) {
        return "GRANT " + privileges + " ON SEQUENCE " + sequence.sql() + " TO " + dialect.quote(login);
    }

    private String create(StoredSchema schema, Table table, List<String> parts) {
        return "CREATE TABLE " + name(schema, table) + " (\n    " + String.join(",\n    ", parts) + "\n)";
    }

    private String define(Column column, TargetDialect.Use use) {
        return dialect.quote(column.name()) + " " + target.typeName(column.type(), use);
    }

    private String name(StoredSchema schema, Table table) {
        return dialect.qualify(
                schema.name(),
                schema.table(table.name()).map(stored -> stored.name().table()).orElse(schema.nameOf(table.name())));
    }

    private String columns(StoredSchema schema, Table table, List<String> names) {
        return list(
                schema.table(table.name()).map(stored -> stored.spell(names)).orElse(names), dialect);
    }

    public static String list(List<String> columns, Dialect dialect) {
        return columns.stream().map(dialect::quote).collect(Collectors.joining(", ", "(", ")"));
    }
}
