package dev.xshred.database.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.SourceSpec.Selection;
import dev.xshred.database.source.SourceSpec.Versioning;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The expected strings are those that release 0.1.0 stores. */
class SourceIdentityTest {
    private static final ConnectionSettings SHOP =
            new ConnectionSettings("jdbc:postgresql://db:5432/shop?sslmode=require", "u", "p");
    private static final SourceSpec ORDERS = SourceSpec.table("sales.orders_xml", List.of("id"), "xml");
    private static final SourceSpec EVERY_SETTING = SourceSpec.table("\"Orders\"", List.of("region", "id"), "body")
            .with(new Versioning(Mode.TIMESTAMP, "changed_at", ZoneId.of("Europe/Oslo"), Duration.ZERO, true))
            .with(new Selection("a=1", "z", 5, 0, 1));

    static Stream<Arguments> stored() {
        return Stream.of(
                Arguments.of(
                        ORDERS,
                        "table=sales.orders_xml key.column=id xml.column=xml mode=full",
                        "database=postgresql://db:5432/shop table=sales.orders_xml key=id xml=xml mode=full"),
                Arguments.of(
                        EVERY_SETTING,
                        "table=\"Orders\" key.column=region,id xml.column=body mode=timestamp version.column=changed_at"
                                + " version.zone=Europe/Oslo key.from=a=1 key.to=z",
                        "database=postgresql://db:5432/shop table=\"Orders\" key=region,id xml=body mode=timestamp"
                                + " version=changed_at from=a=1 to=z"),
                Arguments.of(
                        SourceSpec.query(" SELECT id, xml FROM größe WHERE kind = 'a' ", List.of("id"), "xml")
                                .with(Versioning.of(Mode.INCREMENTING, null)),
                        "query=SELECT id, xml FROM größe WHERE kind = 'a' key.column=id xml.column=xml mode=incrementing",
                        "database=postgresql://db:5432/shop query=911d5da6-5f72-331d-b24f-d8c1c1a5218d key=id xml=xml"
                                + " mode=incrementing"),
                Arguments.of(
                        ORDERS.with(Versioning.of(Mode.ROWVERSION, "rv")).with(new Selection("", null, 5, 0, 1)),
                        "table=sales.orders_xml key.column=id xml.column=xml mode=rowversion version.column=rv",
                        "database=postgresql://db:5432/shop table=sales.orders_xml key=id xml=xml mode=rowversion"
                                + " version=rv from="));
    }

    @ParameterizedTest
    @MethodSource("stored")
    void bothSpellingsStayAsTheyAreStored(SourceSpec spec, String inLedger, String inOffsets) {
        assertThat(SourceIdentity.of(spec).inLedger()).isEqualTo(inLedger);
        assertThat(SourceIdentity.of(spec).inOffsets(SHOP)).isEqualTo(inOffsets);
    }

    @Test
    void aConnectorsSettingsFindTheMarkOfALoadHoweverTheyAreTyped() {
        Map<String, String> settings = Map.of(
                "table",
                " \"Orders\"",
                "key.column",
                "region , id",
                "xml.column",
                "body",
                "mode",
                "Timestamp",
                "version.column",
                "changed_at",
                "version.zone",
                "Europe/Oslo",
                "key.from",
                "a=1",
                "key.to",
                "z",
                "poll.interval.ms",
                "200");

        assertThat(SourceIdentity.of(settings).inLedger())
                .isEqualTo(SourceIdentity.of(EVERY_SETTING).inLedger());
    }
}
