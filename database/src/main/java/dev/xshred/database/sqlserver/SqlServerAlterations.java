package dev.xshred.database.sqlserver;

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
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public class SqlServerAlterations implements Alterations {
    private final TargetConnection database;
    private final Dialect dialect;

    private final SqlServerAttachments attachments;

    protected SqlServerAlterations(TargetConnection database, SqlServerAttachments attachments) {
        this.database = database;

        this.dialect = database.dialect();
        this.attachments = attachments;
    }

    @Override
    public Attachments attachments(StoredTable table) throws SQLException {
        return attachments.of(table.name());
    }

    @Override
    public List<View> views(List<StoredTable.Name> tables) throws SQLException {
        return attachments.views(tables);
    }

    @Override
    public boolean viewsFollowRenames() {
        return false;
    }

    @Override
    public boolean widensAtOnce(ColumnType from, ColumnType to) {
        return to.kind() == ColumnType.Kind.TEXT
                && to.precision() > 0
                && to.precision() <= SqlServerTypes.LONGEST_NVARCHAR;
    }

    @Override
    public boolean widensKeys() {
        return false;
    }

    @Override
    public List<String> forWholeTables() {
        return List.of();
    }

    @Override
    public List<String> forIdling() {
        return List.of();
    }

    /** Each statement that changes a table takes its lock. */
    @Override
    public List<String> seize(List<StoredTable.Name> views, List<StoredTable.Name> tables, Duration patience) {
        return Stream.concat(
                        Stream.of("SET LOCK_TIMEOUT " + patience.toMillis()),
                        views.stream().map(view -> "DROP VIEW " + sql(view)))
                .toList();
    }

    @Override
    public List<String> release() {
        return List.of("SET LOCK_TIMEOUT " + SqlServerTarget.LOCK_TIMEOUT_MILLIS);
    }

    @Override
    public String lock(long name) {
        return "EXEC sp_getapplock 'xshred " + name + "', 'Exclusive', 'Transaction', -1";
    }

    @Override
    public String failIf(String query, String words) {
        return "IF EXISTS (" + query + ") THROW 50000, " + SqlServerTarget.text(words) + ", 1";
    }

    @Override
    public String renameTable(StoredTable.Name table, String name) {
        return rename(name, "OBJECT", table.schema(), table.table());
    }

    @Override
    public String renameColumn(StoredTable.Name table, String column, String name) {
        return rename(name, "COLUMN", table.schema(), table.table(), column);
    }

    /** Only a name that needs brackets gets them. */
    private String rename(String name, String kind, String... parts) {
        String qualified = Stream.of(parts)
                .map(part -> part.matches("[\\p{L}_][\\p{L}\\d_]*") ? part : dialect.quote(part))
                .collect(Collectors.joining("."));
        return "EXEC sp_rename " + SqlServerTarget.text(qualified) + ", " + SqlServerTarget.text(name) + ", '" + kind
                + "'";
    }

    @Override
    public List<String> renameParts(StoredTable.Name table, Side from, Side to) {
        return List.of();
    }

    @Override
    public String allowNull(StoredTable.Name table, StoredColumn column) {
        return "ALTER TABLE " + sql(table) + " ALTER COLUMN " + dialect.quote(column.name()) + " " + column.sqlType()
                + SqlServerTarget.collate(column) + " NULL";
    }

    /** Constraint names are unique within a schema, so the server is left to choose a new one. */
    @Override
    public String add(Attachments.Part part, StoredTable.Name table, Side side) {
        String index = "INDEX " + dialect.quote(part.name()) + " ON " + sql(table) + " " + part.definition();
        return switch (part.kind()) {
            case INDEX -> "CREATE " + index;
            case UNIQUE_INDEX -> "CREATE UNIQUE " + index;
            case UNIQUE_KEY -> "ALTER TABLE " + sql(table) + " ADD UNIQUE " + part.definition();
            case CHECK, FOREIGN_KEY, SETTING -> "ALTER TABLE " + sql(table) + " ADD " + part.definition();
        };
    }

    @Override
    public String drop(Attachments.Part part, StoredTable.Name table) {
        return part.kind() == Attachments.Part.Kind.INDEX || part.kind() == Attachments.Part.Kind.UNIQUE_INDEX
                ? "DROP INDEX " + dialect.quote(part.name()) + " ON " + sql(table)
                : "ALTER TABLE " + sql(table) + " DROP CONSTRAINT " + dialect.quote(part.name());
    }

    @Override
    public String commentOnView(StoredTable.Name view, @Nullable String column, String text) {
        return SqlServerTarget.description(view.schema(), "VIEW", view.table(), column, text);
    }

    @Override
    public List<String> revokeDefaults(StoredTable.Name table) {
        return List.of();
    }

    @Override
    public List<String> revokeAll(StoredTable.Name table) throws SQLException {
        return attachments.grants(table).stream()
                .map(grant -> "REVOKE " + grant.privilege()
                        + (grant.column() == null ? "" : " (" + dialect.quote(grant.column()) + ")") + " ON "
                        + sql(table) + " FROM " + grant.grantee()
                        + (grant.form() == Attachments.Grant.Form.WITH_GRANT_OPTION ? " CASCADE" : ""))
                .toList();
    }

    @Override
    public List<String> createAlias(StoredTable.Name view, String select) {
        return List.of(SqlServerTarget.alone("CREATE VIEW " + sql(view) + " AS /* " + View.ALIAS + " */ " + select));
    }

    @Override
    public List<String> analyze(StoredTable.Name table) {
        return List.of();
    }

    /** One further, since a table that has never had a row starts at the value itself. */
    @Override
    public List<String> continueIds(StoredTable former, StoredColumn formerId, StoredTable.Name table, String id) {
        return formerId.generation() != StoredColumn.Generation.IDENTITY
                ? List.of()
                : reseed(table, lastId(former.name()) + " + 1");
    }

    @Override
    public List<Long> reserveIds(StoredTable.Name table, String id, int count) throws SQLException {
        long last = new CatalogQuery(database.jdbc())
                .list("SELECT " + lastId(table), row -> row.getLong(1))
                .get(0);
        database.execute(reseed(table, Long.toString(last + count + 1)));
        return LongStream.rangeClosed(last + 1, last + count).boxed().toList();
    }

    private String lastId(StoredTable.Name table) {
        return "CAST(IDENT_CURRENT(" + SqlServerTarget.text(sql(table)) + ") AS bigint)";
    }

    protected List<String> reseed(StoredTable.Name table, String value) {
        String start = "DBCC CHECKIDENT ('" + sql(table).replace("'", "''") + "', RESEED, ";
        return List.of(SqlServerTarget.alone("DECLARE @sql nvarchar(4000) = CONCAT(" + SqlServerTarget.text(start)
                + ", " + value + ", N') WITH NO_INFOMSGS'); EXEC (@sql)"));
    }

    protected final String sql(StoredTable.Name name) {
        return dialect.qualify(name.schema(), name.table());
    }
}
