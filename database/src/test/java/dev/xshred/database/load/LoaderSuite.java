package dev.xshred.database.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Mapping;
import dev.xshred.engine.finding.Finding;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;

/** How the loader behaves on every database. A dialect's test is a short subclass. */
public abstract class LoaderSuite
        implements LoadingCases,
                UpdateCases,
                OwnershipCases,
                OrderCases,
                FaultCases,
                ExistingTableCases,
                ExistingRowCases,
                WaitingCases,
                ErasureCases,
                ReuseCases,
                UpgradeCases,
                ShuffleCases,
                IdCases,
                SharedRowCases,
                FillingCases,
                KindCases {
    private final List<Shop> shops = new CopyOnWriteArrayList<>();

    @Override
    public Shop shop(Mapping mapping, TargetSettings settings, ConnectionSettings connection) {
        Shop shop = new Shop(database(), connection, mapping, settings);
        shops.add(shop);
        return shop;
    }

    /** Needs a table {@code orders} whose key, {@code order_id}, is a text that ignores case. */
    protected void assertFollowsTheSpellingOfKeys() {
        Shop shop = shop(Shop.CONTRACT.replace("\"bigint\"", "\"text(9)\""));
        String order = "<order id='%s'>" + Shop.line(1, "pen") + Shop.contact(7, "Ann") + "</order>";
        shop.load("a", order.formatted("ab"));

        assertThat(shop.load("a", order.formatted("AB")).result()).isEqualTo(Outcome.Result.LOADED);
        assertThat(shop.load("a", order.formatted("AB")).result()).isEqualTo(Outcome.Result.LOADED);
        assertThat(shop.load("b", "<order id='aB'/>").findings())
                .extracting(Finding::code)
                .containsExactly("key_taken");
        assertThat(shop.write(shop.next("c", "<order id='x'/>"), shop.next("d", "<order id='X'/>")))
                .containsExactly(Outcome.Result.LOADED, Outcome.Result.REJECTED);
        assertThat(shop.rows("orders")).containsExactly("AB|null", "x|null");
        assertThat(shop.rows("line")).containsExactly("AB|1|pen");
        assertThat(shop.rows("contact")).containsExactly("AB|7|Ann");
        assertThat(shop.entry("a").applied().documentKey()).isEqualTo("AB");
    }

    @AfterEach
    void closeShops() {
        shops.forEach(Shop::close);
    }
}
