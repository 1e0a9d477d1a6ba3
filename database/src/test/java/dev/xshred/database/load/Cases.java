package dev.xshred.database.load;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.TargetSettings.ExistingRows;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.fit.Mapping;
import dev.xshred.engine.Contracts;

/** What the cases of {@link LoaderSuite} stand on. Their SQL is portable; the rest is asked of the subclass. */
interface Cases {
    TestDatabase database();

    /** A pipeline that is closed after the test. */
    Shop shop(Mapping mapping, TargetSettings settings, ConnectionSettings connection);

    /** Ends every other connection of this test, as a restart of the server would. */
    void dropOtherConnections();

    /** A new login without any rights. */
    ConnectionSettings newLogin();

    /** How many connections of this test are waiting for a lock. */
    int lockWaits();

    default void grant(String statement) {
        database().execute(statement);
    }

    default Shop shop() {
        return shop(Shop.CONTRACT);
    }

    default Shop shop(String contract) {
        return shop(contract, TargetSettings.defaults("shop"));
    }

    default Shop shop(String contract, TargetSettings settings) {
        return shop(
                Mapping.of(Contracts.loadAll(contract)), settings, database().settings());
    }

    default Shop shop(ExistingRows policy) {
        return shop(Shop.CONTRACT, TargetSettings.defaults("shop").with(policy));
    }

    default Shop shopThatDeletes() {
        return shop(Shop.CONTRACT, TargetSettings.defaults("shop").with(TargetSettings.Deletes.APPLY));
    }

    default void addColumn(String table, String definition) {
        database().execute(database().settings().dialect().target().addColumn(table, definition));
    }
}
