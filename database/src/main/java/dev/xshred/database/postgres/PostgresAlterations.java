package dev.xshred.database.postgres;

import dev.xshred.database.Side;
import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.View;
import dev.xshred.database.dialect.Alterations;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.layout.ColumnType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class PostgresAlterations implements Alterations {
    /** Re-enables table scans, which a writer's transaction switches off. */
    static final String WHOLE_TABLES =
            "SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on; SET LOCAL enable_mergejoin = on; SET LOCAL enable_nestloop = off";

    /** The server has chosen most of these names, so it looks them up itself. One that is too long ends in a hash. */
    private static final String RENAME_PARTS = """
            DECLARE own regclass := %s; old_prefix text := %s; new_prefix text := %s; part record; name text;
            BEGIN
                FOR part IN
                    SELECT relname, format('TABLE %%s RENAME', CAST(oid AS regclass)) AS what FROM pg_class
                    WHERE oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = own)
                       OR oid IN (SELECT objid FROM pg_depend WHERE refobjid = own AND deptype = 'i' AND relkind = 'S')
                    UNION ALL
                    SELECT conname, format('TABLE %%s RENAME CONSTRAINT %%I', own, conname) FROM pg_constraint
                    WHERE conrelid = own AND contype = 'f' AND old_prefix <> ''
                LOOP
                    CONTINUE WHEN left(part.relname, length(old_prefix)) <> old_prefix;
                    name := new_prefix || substr(part.relname, length(old_prefix) + 1);
                    IF octet_length(name) > 63 THEN name := left(name, 54) || '_' || left(md5(part.relname), 8); END IF;
                    EXECUTE format('ALTER %%s TO %%I', part.what, name);
                END LOOP;
            END""";

    private static final String REVOKE_ALL = """
            DECLARE own regclass := %s; holder text;
            BEGIN
                FOR holder IN
                    SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END
                    FROM pg_class c, LATERAL (SELECT relacl AS acl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = own) lists, aclexplode(acl)
                    WHERE c.oid = own AND grantee <> relowner
                LOOP
                    EXECUTE format('REVOKE ALL ON %%s FROM %%s CASCADE', own, holder);
                END LOOP;
            END""";

    private final TargetConnection database;
    private final Dialect dialect;

    PostgresAlterations(TargetConnection database) {
        this.database = database;
        this.dialect = database.dialect();
    }

    @Override
    public Attachments attachments(StoredTable table) throws SQLException {
        return new PostgresAttachments(database).of(table.name());
    }

    @Override
    public List<View> views(List<StoredTable.Name> tables) throws SQLException {
        return new PostgresAttachments(database).views(tables);
    }

    @Override
    public boolean viewsFollowRenames() {
        return true;
    }

    @Override
    public boolean widensAtOnce(ColumnType from, ColumnType to) {
        return from.kind() == to.kind() && (from.kind() != ColumnType.Kind.DECIMAL || from.scale() == to.scale());
    }

    @Override
    public boolean widensKeys() {
        return true;
    }

    @Override
    public List<String> forWholeTables() {
        return List.of(WHOLE_TABLES.split("; ", -1));
    }

    @Override
    public List<String> forIdling() {
        return List.of("SET LOCAL idle_in_transaction_session_timeout = 0");
    }

    /**
     * Uses a statement timeout, since a lock timeout restarts for each table while readers queue behind those already
     * locked.
     */
    @Override
    public List<String> seize(List<StoredTable.Name> views, List<StoredTable.Name> tables, Duration patience) {
        List<String> statements = new ArrayList<>(List.of("SET LOCAL statement_timeout = " + patience.toMillis()));
        if (!views.isEmpty()) {
            statements.add("DROP VIEW " + list(views));
        }
        if (!tables.isEmpty()) {
            statements.add("LOCK TABLE " + list(tables) + " IN ACCESS EXCLUSIVE MODE");
        }
        statements.add("SET LOCAL statement_timeout = 0");
        statements.add("SET LOCAL lock_timeout = " + patience.toMillis());
        return statements;
    }

    @Override
    public List<String> release() {
        return List.of();
    }

    @Override
    public String lock(long name) {
        return block("BEGIN PERFORM pg_advisory_xact_lock(" + name + "); END");
    }

    @Override
    public String failIf(String query, String words) {
        return block("BEGIN IF EXISTS (" + query + ") THEN RAISE object_not_in_prerequisite_state USING MESSAGE = "
                + PostgresTarget.text(words) + "; END IF; END");
    }

    @Override
    public String renameTable(StoredTable.Name table, String name) {
        return "ALTER TABLE " + sql(table) + " RENAME TO " + dialect.quote(name);
    }

    @Override
    public String renameColumn(StoredTable.Name table, String column, String name) {
        return "ALTER TABLE " + sql(table) + " RENAME COLUMN " + dialect.quote(column) + " TO " + dialect.quote(name);
    }

    @Override
    public List<String> renameParts(StoredTable.Name table, Side from, Side to) {
        return List.of(block(RENAME_PARTS.formatted(
                text(table), PostgresTarget.text(from.prefix()), PostgresTarget.text(to.prefix()))));
    }

    @Override
    public String allowNull(StoredTable.Name table, StoredColumn column) {
        return "ALTER TABLE " + sql(table) + " ALTER COLUMN " + dialect.quote(column.name()) + " DROP NOT NULL";
    }

    @Override
    public String add(Attachments.Part part, StoredTable.Name table, Side side) {
        String index = "INDEX " + dialect.quote(side.name(part.name())) + " ON " + sql(table) + " " + part.definition();
        String alter = "ALTER TABLE " + sql(table) + " ";
        return switch (part.kind()) {
            case INDEX -> "CREATE " + index;
            case UNIQUE_INDEX -> "CREATE UNIQUE " + index;
            case UNIQUE_KEY ->
                alter + "ADD CONSTRAINT " + dialect.quote(side.name(part.name())) + " " + part.definition();
            case CHECK, FOREIGN_KEY -> alter + "ADD CONSTRAINT " + dialect.quote(part.name()) + " " + part.definition();
            case SETTING -> alter + part.definition();
        };
    }

    @Override
    public String drop(Attachments.Part part, StoredTable.Name table) {
        return part.kind() == Attachments.Part.Kind.INDEX || part.kind() == Attachments.Part.Kind.UNIQUE_INDEX
                ? "DROP INDEX " + dialect.qualify(table.schema(), part.name())
                : "ALTER TABLE " + sql(table) + " DROP CONSTRAINT " + dialect.quote(part.name());
    }

    @Override
    public String commentOnView(StoredTable.Name view, @Nullable String column, String text) {
        return column == null
                ? "COMMENT ON VIEW " + sql(view) + " IS " + PostgresTarget.text(text)
                : database.target().comment(view.schema(), view.table(), column, text);
    }

    @Override
    public List<String> revokeDefaults(StoredTable.Name table) {
        return revokeAll(table);
    }

    @Override
    public List<String> revokeAll(StoredTable.Name table) {
        return List.of(block(REVOKE_ALL.formatted(text(table))));
    }

    @Override
    public List<String> createAlias(StoredTable.Name view, String select) {
        return List.of("CREATE VIEW " + sql(view) + " AS " + select, commentOnView(view, null, View.ALIAS));
    }

    @Override
    public List<String> analyze(StoredTable.Name table) {
        return List.of("ANALYZE " + sql(table));
    }

    /** A default draws on the same sequence in both tables, which must not go when the former is dropped. */
    @Override
    public List<String> continueIds(StoredTable former, StoredColumn formerId, StoredTable.Name table, String id) {
        String sequence = sequence(former.name(), formerId.name());
        return List.of(block(
                formerId.generation() == StoredColumn.Generation.IDENTITY
                        ? "BEGIN PERFORM setval(" + sequence(table, id) + ", nextval(" + sequence + "), false); END"
                        : "DECLARE own text := " + sequence
                                + "; BEGIN IF own IS NOT NULL THEN EXECUTE 'ALTER SEQUENCE ' || own || "
                                + PostgresTarget.text(" OWNED BY " + sql(table) + "." + dialect.quote(id))
                                + "; END IF; END"));
    }

    @Override
    public List<Long> reserveIds(StoredTable.Name table, String id, int count) throws SQLException {
        return new CatalogQuery(database.jdbc())
                .list(
                        "SELECT nextval(pg_get_serial_sequence(?, ?)) FROM generate_series(1, ?)",
                        row -> row.getLong(1),
                        sql(table),
                        id,
                        count);
    }

    private String sequence(StoredTable.Name table, String column) {
        return "pg_get_serial_sequence(" + text(table) + ", " + PostgresTarget.text(column) + ")";
    }

    /** In dollar quotes, which keep it readable. */
    private static String block(String code) {
        String quote = "$$";
        while (code.contains(quote)) {
            quote = "$x" + quote.substring(1);
        }
        return "DO " + quote + code + quote;
    }

    private String list(List<StoredTable.Name> names) {
        return names.stream().map(this::sql).collect(Collectors.joining(", "));
    }

    private String text(StoredTable.Name name) {
        return PostgresTarget.text(sql(name));
    }

    private String sql(StoredTable.Name name) {
        return dialect.qualify(name.schema(), name.table());
    }
}
