package dev.xshred.database.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.ColumnType;
import org.junit.jupiter.api.Test;

class SqlServerDialectTest {
    @Test
    void comparesAnImageAsVarbinary() {
        String type = new SqlServerTypes.Declared("image", 16, 0, 0).sql();
        StoredColumn scan = StoredColumn.plain("scan", type, ColumnType.of(ColumnType.Kind.BINARY));

        assertThat(new SqlServerDialect().target().differs("a", "b", scan))
                .startsWith("(CAST(a AS varbinary(max)) <> CAST(b AS varbinary(max)) OR ");
    }
}
