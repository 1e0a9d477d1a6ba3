package dev.xshred.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.load.Shop;
import dev.xshred.database.postgres.TestPostgres;
import dev.xshred.engine.Contracts;
import dev.xshred.transform.ShredXml;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.connect.sink.SinkConnector;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XmlSinkConnectorTest {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    private final Map<String, String> settings = new HashMap<>();

    @BeforeEach
    void configure() {
        settings.putAll(Map.of(
                "connection.url",
                database.settings().url() + "&password=secret",
                "connection.user",
                "postgres",
                "contract",
                Shop.CONTRACT,
                "consumer.override.isolation.level",
                "read_committed",
                "transforms",
                "shred",
                "transforms.shred.type",
                ShredXml.class.getName(),
                "transforms.shred.contract",
                Shop.CONTRACT));
    }

    private List<String> errors() {
        return new XmlSinkConnector()
                .validate(settings).configValues().stream()
                        .flatMap(value -> value.errorMessages().stream().map(message -> value.name() + ": " + message))
                        .toList();
    }

    @Test
    void acceptsAGoodConfigurationWithoutCreatingAnything() {
        assertThat(errors()).isEmpty();
        assertThat(database.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema"))
                .isEmpty();
    }

    @Test
    void refusesToReadAbortedRecords() {
        settings.remove("consumer.override.isolation.level");

        assertThat(errors())
                .singleElement()
                .asString()
                .contains("set consumer.override.isolation.level=read_committed");
    }

    @Test
    void refusesAnotherContractThanTheOneThatWasDeployed() {
        settings.put("contract.fingerprint", Contracts.load(Shop.CONTRACT).fingerprint());
        assertThat(errors()).isEmpty();

        settings.put(
                "contract.fingerprint",
                Contracts.load(Shop.CONTRACT.replace("@sku", "@code")).fingerprint());

        assertThat(errors()).singleElement().asString().contains("copy them to every worker");
    }

    @Test
    void refusesALoginThatCannotCreateTheTables() {
        String login = database.schema() + "_login";
        database.execute(
                "CREATE ROLE " + login + " LOGIN", "GRANT USAGE ON SCHEMA " + database.schema() + " TO " + login);
        settings.put("connection.user", login);

        assertThat(errors()).singleElement().asString().contains("cannot run CREATE TABLE", "xshred ddl");
    }

    @Test
    void hasSafeDefaults() {
        assertThat(new SinkConfig(settings).target())
                .isEqualTo(new TargetSettings(
                        "orders",
                        null,
                        null,
                        TargetSettings.Deletes.KEEP,
                        TargetSettings.ExistingRows.REJECT,
                        true,
                        true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            connection.url  | jdbc:other://host?password=secret | connection.url | jdbc:postgresql:
            connection.user | nobody                            | connection.url | role "nobody" does not exist
            contract        | {"xshred": 1}                     | contract       | root
            deletes         | purge                             | deletes        | APPLY
            auto.create     | false                             | contract       | orders: the table is missing
            """)
    void namesThePlaceAndTheRemedy(String key, String value, String place, String remedy) {
        settings.put(key, value);

        assertThat(errors())
                .first()
                .asString()
                .startsWith(place)
                .containsIgnoringCase(remedy)
                .doesNotContain("secret");
    }

    @Test
    void refusesAMissingUrl() {
        settings.remove("connection.url");

        assertThat(errors()).first().asString().startsWith("connection.url: Missing");
    }

    @Test
    void refusesATransformWithAnotherContract() {
        settings.put("transforms.shred.contract", Shop.CONTRACT.replace("@sku", "@code"));

        assertThat(errors())
                .containsExactly("contract: differs from transforms.shred.contract; give both the same contract");
    }

    @Test
    void takesItsContractFromItsTransformIfItHasNone() {
        settings.remove("contract");
        assertThat(errors()).isEmpty();
        assertThat(new SinkConfig(settings).contract().fingerprint())
                .isEqualTo(Contracts.load(Shop.CONTRACT).fingerprint());

        settings.remove("transforms");
        assertThat(errors()).singleElement().asString().startsWith("contract: is missing");
    }

    @Test
    void isFoundThroughItsManifest() {
        assertThat(ServiceLoader.load(SinkConnector.class)).hasAtLeastOneElementOfType(XmlSinkConnector.class);
    }

    @Test
    void toleratesErrorsOnlyWithConvertersThatReadEveryRecord() {
        settings.put("errors.tolerance", "all");
        settings.put("value.converter", "org.apache.kafka.connect.json.JsonConverter");

        assertThat(errors())
                .satisfiesExactly(
                        error ->
                                assertThat(error).startsWith("errors.tolerance").contains("set key.converter"),
                        error -> assertThat(error).contains("set value.converter"));

        settings.put("key.converter", "StringConverter");
        settings.put("value.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
        assertThat(errors()).isEmpty();
    }
}
