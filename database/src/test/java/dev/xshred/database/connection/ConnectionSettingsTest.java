package dev.xshred.database.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.SetupException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h/shop                 |                                         |
            jdbc:postgresql:shop                     | ?user=me&password=a;b=c@d               | ?user=me&password=***
            jdbc:postgresql://a:1,[::1]:2/R&D%3A1    | ?options=-c%20search_path=a&ssl         | ?options=-c%20search_path=a&ssl
            jdbc:postgresql://secrets:5432/passwords | ?password=a&b=c&user=CN=me,O=us         | ?password=***&***&user=CN=me,O=us
            jdbc:postgresql:///shop                  | ?pasword=a&sslpassword=b                | ?***&sslpassword=***
            jdbc:sqlserver://secret:1433             | ;databaseName={a;b};user=me@h;          | ;databaseName={a;b};user=me@h;
            jdbc:sqlserver://h\\SQL$1:1434           | ;Password = {a;user=}}b};accessToken=c  | ;Password =***;***
            jdbc:sqlserver://h                       | ;keyVaultProviderClientKey=a            | ;keyVaultProviderClientKey=***
            jdbc:sqlserver://                        | ;serverName=::1;password=a&b=c          | ;serverName=::1;password=***
            """)
    void aSoundUrlIsShownWithoutItsSecrets(String address, String properties, String masked) {
        var settings = new ConnectionSettings(address + (properties == null ? "" : properties), "me", "hunter2");

        assertThat(settings).hasToString(address);
        assertThat(settings.maskedUrl()).isEqualTo(address + (masked == null ? "" : masked));
        assertThat(settings.database()).contains("://");
    }

    /** {@code database} checks what {@code open} does, and connects to nothing. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://me:hunter2@h/shop",
                "host=h password=hunter2",
                "Server=h,Password=hunter2",
                "jdbc:postgresql://me:hunter2@h/shop",
                "jdbc:postgresql://me:hunter2?x=y@h/shop",
                "jdbc:postgresql://me:hunter2/shop",
                "jdbc:postgresql:me/hunter2@h",
                "jdbc:postgresql://h:port/shop?password=hunter2",
                "jdbc:postgresql://h/shop%3Fpassword%3Dhunter2",
                "jdbc:postgresql://h/shop?user=me%26password%3Dhunter2",
                "jdbc:postgresql://h/shop?user=me;pasword=hunter2",
                "jdbc:postgresql://h/shop?user=me,password:hunter2",
                "jdbc:postgresql://h/shop?password=hunter2%zz",
                "jdbc:sqlserver://me:hunter2@h",
                "jdbc:sqlserver://h/shop?password=hunter2",
                "jdbc:sqlserver://h;databaseName={shop;password=hunter2}",
                "jdbc:sqlserver://h;password={hunter2"
            })
    void aMalformedUrlIsRefusedWithoutItsPassword(String url) {
        assertRefusedQuietly(url);
    }

    @Test
    void soIsEveryWrongSeparatorBeforeAPassword() {
        List<String> starts = List.of(
                "jdbc:postgresql://h",
                "jdbc:postgresql://h:5432/shop",
                "jdbc:postgresql://h/shop?user=me",
                "jdbc:postgresql://h/shop?user=me&sslmode=require",
                "jdbc:sqlserver://h",
                "jdbc:sqlserver://h:1433",
                "jdbc:sqlserver://h\\one",
                "jdbc:sqlserver://h;databaseName=shop",
                "jdbc:sqlserver://h;user=me",
                "jdbc:sqlserver://h;encrypt=true");
        for (String start : starts) {
            String right = start.contains("sqlserver") ? ";" : start.contains("?") ? "&" : "?";
            for (String separator : List.of("", " ", "\n", "&", ";", "?", ",", "/", ":", "#", "%26")) {
                if (!separator.equals(right)) {
                    assertRefusedQuietly(start + separator + "password=hunter2");
                    assertRefusedQuietly(start + separator + "PWD=hunter2" + right + "user=me");
                }
            }
        }
    }

    private static void assertRefusedQuietly(String url) {
        var settings = new ConnectionSettings(url, null, null);

        assertThatThrownBy(settings::database, url)
                .isInstanceOf(SetupException.class)
                .hasMessageNotContaining("hunter2");
        assertThat(settings + " " + settings.maskedUrl()).doesNotContain("hunter2");
    }
}
