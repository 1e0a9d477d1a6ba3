package dev.xshred.database.babelfish;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.Alterations;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.Statements;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.sqlserver.SqlServerAlterations;
import dev.xshred.database.sqlserver.SqlServerTarget;
import dev.xshred.engine.layout.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

final class BabelfishTarget extends SqlServerTarget {
    BabelfishTarget(Dialect dialect) {
        super(dialect);
    }

    /** It cannot check a foreign key whose text has a collation of its own. */
    @Override
    public String typeName(ColumnType type, Use use) {
        String name = super.typeName(type, use);
        return use == Use.KEY ? name.replaceFirst(" COLLATE .*", "") : name;
    }

    /** Babelfish accepts nothing after the type, and leaves the column as nullable as it was. */
    @Override
    public String retyping(String type, StoredColumn real) {
        return type;
    }

    /**
     * A session's first temporary table makes Babelfish plan its foreign key checks again, and it then looks for their
     * tables in a schema that does not exist. So that table is made before any check.
     */
    @Override
    public void prepare(Connection connection) throws SQLException {
        super.prepare(connection);
        Statements.execute(connection, List.of("CREATE TABLE #xshred_first (n int)", "DROP TABLE #xshred_first"));
    }

    /** It has no VIEW DEFINITION. */
    @Override
    public boolean hasBaseGrants(Connection connection, String schema) {
        return true;
    }

    /** A failed bulk copy leaves it out of step with the driver. */
    @Override
    public boolean survives(SQLException error) {
        return false;
    }

    /** It would store a GUID's text unconverted, and would not pad a text. */
    @Override
    protected boolean copiesIntact(StoredColumn column) {
        return !column.sqlType().matches("uniqueidentifier|n?char\\(.*");
    }

    /** Its catalog has names in lower case, and the driver looks for those that a query gives. */
    @Override
    protected List<String> namesForCopy(Connection connection, String table, List<StoredColumn> columns)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
            List<String> queried = new ArrayList<>();
            for (StoredColumn column : columns) {
                queried.add(none.getMetaData().getColumnName(none.findColumn(column.name())));
            }
            return queried;
        }
    }

    @Override
    public Alterations alterations(TargetConnection database) {
        return new SqlServerAlterations(database, new BabelfishAttachments(database)) {
            /** It hides the new value from IDENT_CURRENT until one has been drawn. */
            @Override
            protected List<String> reseed(StoredTable.Name table, String value) {
                String draw =
                        "DECLARE @drawn bigint = (SELECT pg_catalog.nextval(CAST(objid AS regclass)) FROM pg_catalog.pg_depend JOIN pg_catalog.pg_sequence ON seqrelid = objid WHERE deptype = 'i' AND refobjid = OBJECT_ID("
                                + text(sql(table)) + "))";
                return Stream.concat(super.reseed(table, value).stream(), Stream.of(alone(draw)))
                        .toList();
            }
        };
    }
}
