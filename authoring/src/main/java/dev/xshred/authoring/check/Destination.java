package dev.xshred.authoring.check;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What a real target makes of the rows that a contract gives, so that a check can say what a load would do. */
public interface Destination {
    /** For a check without a target. */
    Destination NONE = new Destination() {};

    /** Holds rows to the real columns, on any thread. Empty if the contract gives one of them a type that it cannot take. */
    default Optional<UnaryOperator<RowSet>> fitting(Contract contract) {
        return Optional.of(UnaryOperator.identity());
    }

    /** Empty unless the column exists. */
    default Optional<ColumnType> typeOf(String table, String column) {
        return Optional.empty();
    }

    /** Whether the column, if it exists, holds every value of this type. */
    default boolean holds(String table, String column, ColumnType type) {
        return true;
    }

    /** Holds fitted documents to the keys and the constraints. Each call goes on after the documents of the last. */
    default List<RowSet> admit(Contract contract, List<RowSet> fitted) {
        return fitted;
    }

    /** For documents that it has admitted before. */
    default Destination typesAlone() {
        return this;
    }
}
