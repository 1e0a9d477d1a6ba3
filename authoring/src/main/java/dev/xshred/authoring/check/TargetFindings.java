package dev.xshred.authoring.check;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a target differs from what a contract needs.
 *
 * @param missing the tables that it lacks, and the columns that its tables lack as {@code table.column}
 * @param definitions how many statements it takes to add what is missing, the ledger included
 */
public record TargetFindings(List<Discrepancy> discrepancies, List<String> missing, int definitions) {
    /** @param isError whether it keeps loading from starting; otherwise it is a warning */
    public record Discrepancy(
            boolean isError, String table, @Nullable String column, String message) {}

    public boolean allowStart() {
        return discrepancies.stream().noneMatch(Discrepancy::isError);
    }
}
