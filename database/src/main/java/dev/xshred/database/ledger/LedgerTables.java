package dev.xshred.database.ledger;

import dev.xshred.database.ContentHash;
import dev.xshred.database.SetupException;
import dev.xshred.database.Side;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ledger's tables, described like a contract's so that the same code defines, checks and fills them. */
public final class LedgerTables {
    /** Stored in the rows. Those of format 1 are still read, and become format 2 when they are next written. */
    public static final short FORMAT = 2;

    /** With a pipeline's name and a finding's number, this fills the 900 bytes of an index key in SQL Server. */
    public static final int LONGEST_KEY = 348;

    private static final ColumnType KEY = ColumnType.text(LONGEST_KEY);
    private static final ColumnType TABLE_NAME = ColumnType.text(260);
    private static final ColumnType TEXT = ColumnType.of(Kind.TEXT);
    private static final ColumnType INT = ColumnType.of(Kind.INT);
    private static final ColumnType BIGINT = ColumnType.of(Kind.BIGINT);
    private static final ColumnType MOMENT = ColumnType.of(Kind.TIMESTAMPTZ);
    private static final ColumnType WORD = ColumnType.text(10);
    private static final ColumnType FLAG = ColumnType.of(Kind.BOOLEAN);
    private static final Column TABLE_ID = required("table_id", TABLE_NAME);
    private static final Column PIPELINE = required("pipeline", ColumnType.text(TargetSettings.LONGEST_PIPELINE));
    private static final Column FORMAT_COLUMN = required("format", ColumnType.of(Kind.SMALLINT));

    /** The last columns of an entry, which hold a rejected document and are read only on request. */
    static final List<Column> KEPT =
            List.of(optional("xml", ColumnType.of(Kind.BINARY)), optional("xml_form", WORD), optional("source", TEXT));

    public static final Table DOCUMENTS = table(
            "xshred_documents",
            2,
            Stream.of(
                            List.of(
                                    PIPELINE,
                                    required("source_key", KEY),
                                    FORMAT_COLUMN,
                                    required("revision", BIGINT),
                                    required("updated_at", MOMENT),
                                    required("status", WORD)),
                            position("seen_"),
                            List.of(
                                    optional("own_name", TEXT),
                                    optional("content_hash", TEXT),
                                    required("contract", TEXT),
                                    required("skipped", INT),
                                    required("findings", INT),
                                    required("root_table", TABLE_NAME),
                                    optional("document_key", KEY)),
                            position("applied_"),
                            List.of(optional("applied_revision", BIGINT), optional("kept_for", TEXT)),
                            KEPT)
                    .flatMap(List::stream)
                    .toList());

    static final Table FINDINGS = table(
            "xshred_findings",
            3,
            List.of(
                    PIPELINE,
                    required("source_key", KEY),
                    required("ordinal", INT),
                    required("code", TEXT),
                    optional("table_name", TEXT),
                    optional("column_name", TEXT),
                    optional("path", TEXT),
                    required("message", TEXT),
                    optional("original_value", TEXT)));

    static final Table OFFSETS = table(
            "xshred_offsets",
            3,
            List.of(
                    PIPELINE,
                    required("topic", ColumnType.text(249)),
                    required("partition_no", INT),
                    FORMAT_COLUMN,
                    required("epoch", BIGINT),
                    required("generation", INT),
                    required("next_offset", BIGINT),
                    optional("last_offset", BIGINT),
                    optional("last_record", TEXT)));

    static final Table MARKS = table(
            "xshred_marks",
            2,
            List.of(
                    PIPELINE,
                    required("source", KEY),
                    FORMAT_COLUMN,
                    optional("mark", TEXT),
                    required("recorded_at", MOMENT)));

    static final Table FORGOTTEN = table(
            "xshred_forgotten",
            2,
            List.of(PIPELINE, required("key_hash", ColumnType.text(36)), FORMAT_COLUMN, required("read_at", MOMENT)));

    static final Table PIPELINE_TABLES = table(
            "xshred_tables",
            2,
            List.of(PIPELINE, required("table_name", TABLE_NAME), FORMAT_COLUMN, required("root_table", TABLE_NAME)));

    public static final Table WAITS = table(
            "xshred_waits",
            3,
            List.of(
                    PIPELINE,
                    required("source_key", KEY),
                    required("ordinal", INT),
                    required("root_table", TABLE_NAME),
                    required("document_key", KEY),
                    required("blocker_key", KEY),
                    required("blocker_revision", BIGINT),
                    required("tried", FLAG),
                    required("ordered_at", MOMENT)));

    static final List<String> BLOCKER = List.of("root_table", "blocker_key");

    static final Table CATALOG = table(
            "xshred_catalog",
            1,
            List.of(TABLE_ID, FORMAT_COLUMN, required("table_name", TABLE_NAME), required("created", FLAG)));

    public static final Table CONTRACTS = table(
            "xshred_contracts",
            3,
            List.of(
                    PIPELINE,
                    required("stage", WORD),
                    required("ordinal", INT),
                    FORMAT_COLUMN,
                    required("fingerprint", ColumnType.text(100)),
                    required("contract", TEXT),
                    required("recorded_at", MOMENT)));

    /** Foreign keys that a table of xshred's own still lacks. */
    static final Table OWED = table(
            "xshred_owed",
            2,
            List.of(
                    TABLE_ID,
                    required("ordinal", INT),
                    FORMAT_COLUMN,
                    required("definition", TEXT),
                    required("postponed", BIGINT)));

    /** How often a path was left unread, or a column was filled. */
    static final Table PATHS = table(
            "xshred_paths",
            3,
            List.of(
                    PIPELINE,
                    required("kind", WORD),
                    required("path_hash", ColumnType.text(36)),
                    FORMAT_COLUMN,
                    required("path", TEXT),
                    required("documents", BIGINT),
                    required("missed", BIGINT),
                    required("missed_since", BIGINT),
                    required("contract", TEXT),
                    required("first_seen", MOMENT),
                    required("last_seen", MOMENT),
                    optional("source_key", KEY)));

    /** The version that last gave a shared row its values. */
    static final Table SHARED_ROWS = table(
            "xshred_shared_rows",
            2,
            List.of(
                    TABLE_ID,
                    required("key_hash", ColumnType.text(36)),
                    FORMAT_COLUMN,
                    required("ordered_at", MOMENT),
                    required("counter", TEXT)));

    public static final List<Table> ALL = List.of(
            DOCUMENTS,
            FINDINGS,
            OFFSETS,
            MARKS,
            FORGOTTEN,
            PIPELINE_TABLES,
            WAITS,
            CATALOG,
            CONTRACTS,
            OWED,
            PATHS,
            SHARED_ROWS);

    /** Each {@link Side} has these for itself. */
    public static final List<Table> OF_ENTRIES = List.of(DOCUMENTS, FINDINGS, WAITS);

    private LedgerTables() {}

    /** @param schema the ledger's; null for the login's default */
    public static StoredSchema inspect(TargetConnection database, @Nullable String schema, Side side)
            throws SQLException {
        return database.inspect(schema, ALL, side, OF_ENTRIES::contains);
    }

    /** Indexes that leave out the rows whose last indexed column is null. */
    public static List<StoredTable.Index> sparseIndexes(Table table) {
        if (table.equals(WAITS)) {
            return List.of(new StoredTable.Index(BLOCKER, false));
        }
        return table.equals(DOCUMENTS)
                ? List.of(new StoredTable.Index(List.of("root_table", "document_key"), true))
                : List.of();
    }

    public static List<String> privileges(Table table) {
        if (List.of(DOCUMENTS, WAITS, CATALOG, OWED, PATHS, SHARED_ROWS).contains(table)) {
            return List.of("SELECT", "INSERT", "UPDATE", "DELETE");
        }
        return List.of("SELECT", "INSERT", table.equals(OFFSETS) ? "UPDATE" : "DELETE");
    }

    /** The id of the lock that a pipeline's writers on one side take shared. Taking it exclusively keeps them out. */
    public static long lockOf(StoredSchema ledger, String pipeline) {
        return ContentHash.asNumber(
                "pipeline\0" + ledger.name() + "\0" + pipeline + ledger.side().prefix());
    }

    /** Whether the ledger has the table, and lets the login read it. */
    static boolean isReadable(StoredSchema ledger, Table table) {
        return ledger.table(table.name())
                        .filter(stored -> stored.privileges().contains("SELECT"))
                        .isPresent()
                && ledger.missing(List.of(table)).isEmpty();
    }

    static void checkFormat(int format) {
        if (format < 1 || format > FORMAT) {
            throw new SetupException("the ledger has format " + format
                    + " and this version of xshred knows formats 1 to " + FORMAT + "; use the version that wrote it");
        }
    }

    private static List<Column> position(String prefix) {
        return List.of(
                optional(prefix + "read_at", MOMENT),
                optional(prefix + "ordered_at", MOMENT),
                optional(prefix + "topic", TEXT),
                optional(prefix + "partition", INT),
                optional(prefix + "generation", INT),
                optional(prefix + "offset", BIGINT),
                optional(prefix + "version_scheme", TEXT),
                optional(prefix + "version", TEXT));
    }

    private static Table table(String name, int keyColumns, List<Column> columns) {
        List<String> key = columns.stream().limit(keyColumns).map(Column::name).toList();
        return new Table(name, columns, key, null);
    }

    private static Column required(String name, ColumnType type) {
        return new Column(name, type, true, Leniency.STRICT);
    }

    private static Column optional(String name, ColumnType type) {
        return new Column(name, type, false, Leniency.STRICT);
    }

    /** For reading, the table may be of format 1. The columns that it lacks are then not among its stored ones. */
    static BoundTable documentsIn(StoredSchema ledger, Dialect dialect) {
        StoredTable stored = ledger.table(DOCUMENTS.name()).orElse(null);
        if (stored == null || !FormatOne.describes(ledger)) {
            return BoundTable.of(DOCUMENTS, ledger, dialect);
        }
        List<StoredColumn> columns = DOCUMENTS.columns().stream()
                .map(column -> stored.column(column.name())
                        .orElseGet(() -> StoredColumn.plain(
                                column.name(),
                                dialect.target().typeName(column.type(), TargetDialect.Use.VALUE),
                                column.type())))
                .toList();
        return new BoundTable(
                DOCUMENTS,
                stored,
                dialect.qualify(stored.name().schema(), stored.name().table()),
                columns);
    }
}
