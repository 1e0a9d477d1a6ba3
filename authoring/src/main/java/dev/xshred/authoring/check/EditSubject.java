package dev.xshred.authoring.check;

import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a contract that one edit must fix. All problems with one column's values form one subject, so that two
 * edits never give it different types.
 *
 * @param kind {@link #VALUE}, or a finding's code
 * @param rule the finding's message, if nothing else identifies the check, limit or required path
 */
record EditSubject(
        String kind,
        @Nullable String table,
        @Nullable String column,
        @Nullable String rule) {
    static final String VALUE = "value";
    static final String REQUIRED = "required";
    static final String CHECK = "check";

    /** These findings depend on other rows in the target, so shredding one document cannot reproduce them. */
    static final Set<String> BY_THE_TARGET = Set.of(
            FindingCode.KEY_TAKEN, FindingCode.REFUSED, FindingCode.EXISTING_ROWS, FindingCode.SHARED_ROW_DIFFERS);

    static EditSubject of(Finding finding) {
        String code = finding.code();
        boolean ofValue = finding.column() != null
                && !code.equals(REQUIRED)
                && !code.equals(FindingCode.SEVERAL_VALUES)
                && !BY_THE_TARGET.contains(code);
        boolean byRule = finding.column() == null
                && Set.of(REQUIRED, CHECK, FindingCode.LIMIT).contains(code);
        return new EditSubject(
                ofValue ? VALUE : code, finding.table(), finding.column(), byRule ? finding.message() : null);
    }

    boolean isSameColumn(EditSubject other) {
        return column != null && column.equals(other.column) && Objects.equals(table, other.table);
    }
}
