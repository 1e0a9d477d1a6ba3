package dev.xshred.database.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.Mode;
import dev.xshred.engine.layout.ColumnType;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlServerDialectTest {
    @Test
    void comparesAnImageAsVarbinary() {
        String type = new SqlServerTypes.Declared("image", 16, 0, 0).sql();
        StoredColumn scan = StoredColumn.plain("scan", type, ColumnType.of(ColumnType.Kind.BINARY));

        assertThat(new SqlServerDialect().target().differs("a", "b", scan))
                .startsWith("(CAST(a AS varbinary(max)) <> CAST(b AS varbinary(max)) OR ");
    }

    @Test
    void checksForeignKeysByIndex() {
        StoredColumn id = StoredColumn.plain("id", "int", ColumnType.of(ColumnType.Kind.INT));
        assertThat(new SqlServerTarget(new SqlServerDialect()).insert("[line]", List.of(id), "SELECT * FROM #s"))
                .isEqualTo("INSERT INTO [line] ([id]) SELECT * FROM #s OPTION (LOOP JOIN)");
    }

    @Test
    void waitsForNoSessionThatOnlyWatchesATraceOrAQueue() {
        assertThat(SqlServerSource.OPEN_TRANSACTIONS)
                .containsPattern("NOT EXISTS .*r.wait_type IN")
                .contains("'XE_LIVE_TARGET_TVF'", "'BROKER_RECEIVE_WAITFOR'");
    }

    @ParameterizedTest
    @CsvSource({
        ", in master: GRANT VIEW SERVER STATE TO [the login]",
        "S3, run: GRANT VIEW DATABASE STATE TO [its user]"
    })
    void namesTheGrantThatShowsOpenTransactions(String tier, String remedy) {
        assertThatThrownBy(() -> new Sight(false, tier, "the login", "its user", false, false)
                        .require(Mode.TIMESTAMP, new SqlServerDialect()))
                .hasMessageEndingWith(remedy);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Basic", "S0", "S1", "ElasticPool"})
    void aSmallAzureTierNeedsTheServersRole(String tier) {
        assertThatThrownBy(() ->
                        new Sight(false, tier, "l", "u", false, true).require(Mode.TIMESTAMP, new SqlServerDialect()))
                .hasMessageEndingWith("ALTER SERVER ROLE [##MS_ServerStateReader##] ADD MEMBER [l]");
    }

    @Test
    void anXmlColumnGetsNoDeclaration() {
        assertThat(BulkRows.forXmlColumn("<?xml version='1.0' encoding='UTF-8'?>\n<?xml-stylesheet a?><a/>"))
                .isEqualTo("<?xml-stylesheet a?><a/>");
    }

    @Test
    void debeziumsLoginMayReadTheChangeTables() {
        for (String file : List.of("../docker/setup.sql", "../docs/sources.md")) {
            assertThat(Path.of(file)).content().contains("GRANT SELECT ON SCHEMA::cdc TO debezium;");
        }
    }
}
