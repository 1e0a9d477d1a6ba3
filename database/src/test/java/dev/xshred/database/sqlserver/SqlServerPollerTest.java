package dev.xshred.database.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.dialect.Lineage;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.VersionIssuer;
import dev.xshred.database.source.PollerSuite;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceRow;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.document.Xml;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlServerPollerTest extends PollerSuite {
    @RegisterExtension
    final TestSqlServer database = new TestSqlServer();

    @Override
    protected TestDatabase database() {
        return database;
    }

    @Override
    protected String text() {
        return "nvarchar(max)";
    }

    @Override
    protected List<String> textTypes() {
        return List.of("xml", "varchar(max)", "nvarchar(max)", "text", "ntext");
    }

    @Override
    protected List<String> binaryTypes() {
        return List.of("varbinary(max)", "image");
    }

    @Override
    protected Map<String, List<String>> keyTypes() {
        String guid = "'00000000-0000-0000-0000-00000000000";
        return Map.of(
                "bigint", List.of("-1", "9007199254740993", "9007199254740994", "-1"),
                "decimal(30,2)", List.of("1.50", "1.51", "10", "1.5"),
                "varchar(9)", List.of("'a'", "'b''c'", "'é'", "a"),
                "nvarchar(9)", List.of("N'ж'", "N'з'", "N'я'", "ж"),
                "uniqueidentifier",
                        List.of(guid + "a'", guid + "b'", guid + "c'", "00000000-0000-0000-0000-00000000000A"),
                "varbinary(4)", List.of("0x01", "0x7f", "0xff", "AQ=="),
                "datetime",
                        List.of(
                                "'2024-03-05T10:00:00.003'",
                                "'2024-03-05T10:00:00.007'",
                                "'2024-03-05T10:00:00.010'",
                                "2024-03-05T10:00:00.003"),
                "smalldatetime",
                        List.of(
                                "'2024-03-05T10:00:00'",
                                "'2024-03-05T10:01:00'",
                                "'2024-04-01T00:00:00'",
                                "2024-03-05T10:00:00"),
                "datetime2(6)",
                        List.of(
                                "'2024-03-31T02:30:00'",
                                "'2024-03-31T02:30:00.000001'",
                                "'2025-01-01'",
                                "2024-03-31T02:30:00"),
                "datetimeoffset(6)",
                        List.of(
                                "'2024-03-05 10:00:00 +02:00'",
                                "'2024-03-05 09:00:00 +00:00'",
                                "'2025-01-01'",
                                "2024-03-05T08:00:00Z"));
    }

    @Override
    protected List<Mode> versionModes() {
        return List.of(Mode.INCREMENTING, Mode.TIMESTAMP, Mode.ROWVERSION);
    }

    @Override
    protected String versionColumn(Mode mode) {
        if (mode == Mode.ROWVERSION) {
            database.assumeServerHas("MIN_ACTIVE_ROWVERSION()");
            return "rowversion";
        }
        database.assumeServerHas("sys.dm_tran_session_transactions");
        if (mode == Mode.TIMESTAMP) {
            return "datetime2 NOT NULL DEFAULT SYSUTCDATETIME()";
        }
        database.execute("CREATE SEQUENCE versions START WITH 1");
        return "bigint NOT NULL DEFAULT NEXT VALUE FOR versions";
    }

    @Override
    protected String update(Mode mode, int id, String xml) {
        return "UPDATE docs SET doc = '" + xml + "'" + (mode == Mode.ROWVERSION ? "" : ", version = DEFAULT")
                + " WHERE id = " + id;
    }

    @Override
    protected void endPollersConnection() {
        String others =
                "SELECT session_id FROM sys.dm_exec_sessions WHERE database_id = DB_ID() AND is_user_process = 1 AND session_id <> @@SPID";
        database.query(others).forEach(session -> database.execute("KILL " + session));
        until(() -> database.query(others).isEmpty());
    }

    @Test
    void keepsEveryScriptInUnicodeColumns() throws SQLException {
        for (String type : List.of("xml", "nvarchar(max)", "ntext")) {
            database.execute(
                    "DROP TABLE IF EXISTS docs",
                    "CREATE TABLE docs (id int PRIMARY KEY, doc " + type + ")",
                    "INSERT INTO docs VALUES (1, N'<d>ж漢𝄞</d>')");

            assertThat(run(open(docs(), Position.START)).get(0).document().xml())
                    .isEqualTo(Xml.of("<d>ж漢𝄞</d>"));
        }
    }

    @Test
    void pagesInTheOrderOfARowVersion() throws SQLException {
        if (database.isBabelfish()) {
            database.execute("SELECT set_config('babelfishpg_tsql.escape_hatch_rowversion', 'ignore', false)");
        }
        database.execute("CREATE TABLE docs (id int PRIMARY KEY, doc nvarchar(max), version rowversion)");
        List.of(3, 1, 2).forEach(id -> insert(database.connection(), id));
        SourceSpec spec =
                SourceSpec.table("[dbo].[docs]", List.of("version"), "doc").withSourceColumns(List.of("id"));

        List<SourceRow> rows = run(open(spec, Position.START));

        assertThat(rows).extracting(row -> row.document().source().get("id")).containsExactly("3", "1", "2");
        assertThat(rows.get(0).position().key()).singleElement().asString().matches("0x[0-9A-F]{16}");
        assertThat(keys(run(open(spec, rows.get(0).position())))).isEqualTo(keys(rows.subList(1, 3)));
    }

    @Test
    void tellsWhichVersionColumnsTheServerFills() throws SQLException {
        database.execute(
                "CREATE TABLE up (id int IDENTITY(1,1), plain int, counted int DEFAULT 1, stamped datetime2 DEFAULT SYSUTCDATETIME())",
                "INSERT INTO up (plain) VALUES (1), (2)",
                "CREATE TABLE down (id int IDENTITY(-1,-1))");

        assertThat(origin("up", "id")).isEqualTo(VersionIssuer.drawnFrom("the identity of [dbo].[up]", "2"));
        assertThat(origin("up", "stamped")).isEqualTo(VersionIssuer.UNKNOWN);
        assertThat(origin("up", "plain").hazard()).contains("not filled");
        assertThat(origin("up", "counted").hazard()).contains("not filled");
        assertThat(origin("down", "id").hazard()).contains("descends");
    }

    @Test
    void aTableThatIsMadeAgainHasAnotherLineage() throws SQLException {
        database.execute("CREATE TABLE docs (id int)");
        Lineage first = lineage();
        database.execute("INSERT INTO docs VALUES (1)");
        assertThat(lineage()).isEqualTo(first);

        database.execute("DROP TABLE docs", "CREATE TABLE docs (id int)");

        assertThat(lineage().objects()).isNotEqualTo(first.objects());
    }

    private Lineage lineage() throws SQLException {
        return SqlServerVersions.lineage(database.connection(), new SourceColumn.Base("[dbo].[docs]", "id"));
    }

    private VersionIssuer origin(String table, String column) throws SQLException {
        return SqlServerVersions.versions(
                database.connection(), new SourceColumn.Base("[dbo].[" + table + "]", column));
    }
}
