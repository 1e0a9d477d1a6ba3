package dev.xshred.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.connection.ConnectionSettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No connection is made. */
class DatabaseNameTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://DB/shop?user=u&password=hunter2&ssl=true         | postgresql://db:5432/shop
            postgresql://db:5432/shop                                     | postgresql://db:5432/shop
            postgresql://b:2,a:1/shop                                     | postgresql://a:1,b:2/shop
            postgresql://db/shop?currentSchema=eu                         | postgresql://db:5432/shop/eu
            postgresql://db/shop?options=-c%20search_path=eu%20-c%20jit=0 | postgresql://db:5432/shop/eu
            postgresql://db/                                              | postgresql://db:5432/login
            sqlserver://DB;password={hunter2;database=x};databaseName=shop | sqlserver://db/shop
            sqlserver://db:1433;encrypt=false;DATABASE=shop               | sqlserver://db/shop
            sqlserver://;serverName=db;port=1500;database=shop            | sqlserver://db:1500/shop
            sqlserver://db;instanceName=two;database=shop                 | sqlserver://db\\two/shop
            """)
    void holdsOnlyWhatChoosesTheData(String url, String name) {
        assertThat(new ConnectionSettings("jdbc:" + url, "login", "hunter2").database())
                .isEqualTo(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql://u:hunter2@db/shop", "sqlserver://db;password={hunter2"})
    void aMalformedUrlIsRefusedWithoutItsPassword(String url) {
        assertThatThrownBy(new ConnectionSettings("jdbc:" + url, null, null)::database)
                .isInstanceOf(SetupException.class)
                .hasMessageNotContaining("hunter2");
    }
}
