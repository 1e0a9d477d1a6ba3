package dev.xshred.database.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.SetupException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionSettingsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://127.0.0.1/shop",
                "jdbc:postgresql://127.0.0.1/shop?user=me&password=se@cret",
                "jdbc:postgresql://me:secret@127.0.0.1/shop",
                "jdbc:postgresql://me:se?c@ret@127.0.0.1/shop",
                "jdbc:postgresql://127.0.0.1/shop;password={se;cret}"
            })
    void printsOnlyTheAddress(String url) {
        assertThat(new ConnectionSettings(url, "me", "secret")).hasToString("jdbc:postgresql://127.0.0.1/shop");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://me:secret@127.0.0.1/shop",
                "jdbc:postgresql://me:secret@127.0.0.1/shop",
                "jdbc:postgresql://127.0.0.1:port/shop?password=secret"
            })
    void refusesAMalformedUrlWithoutQuotingItsPassword(String url) {
        assertThatThrownBy(new ConnectionSettings(url, null, null)::open)
                .isInstanceOf(SetupException.class)
                .hasMessageNotContaining("secret");
    }
}
