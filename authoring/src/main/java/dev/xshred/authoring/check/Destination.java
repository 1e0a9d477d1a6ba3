package dev.xshred.authoring.check;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Applies a real target's column types and constraints to rows, so that a check can predict what a load would do. */
public interface Destination {
    /** For a check without a target. */
    Destination NONE = new Destination() {};

    /**
     * A thread-safe function that checks rows against the real columns. Empty if the contract gives a column a type
     * that is incompatible with the real one.
     */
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

    /** Checks fitted documents against keys and constraints, taking the documents of earlier calls into account. */
    default List<RowSet> admit(Contract contract, List<RowSet> fitted) {
        return fitted;
    }

    /** A view that checks only column types, for re-checking documents whose keys it has already admitted. */
    default Destination typesAlone() {
        return this;
    }
}
