package dev.xshred.engine.plan;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.RowTemplate;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.value.InvalidValue;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Fills rows from one template, and decides which of them stay. */
final class TemplatePlan {
    private final String table;
    private final RowTemplate template;
    private final Expression[] conditions;
    private final boolean skipEmpty;
    private final Choosing rows;
    private final int first;
    private final Cells[] columns;
    private final Cells[] required;
    private final boolean isOfParentsNode;

    /** The columns that keep_if reads, directly or through other columns. */
    private final BitSet deciding = new BitSet();

    TemplatePlan(Contract contract, TableMapping mapping, RowTemplate template) {
        this.table = mapping.table().name();
        this.template = template;
        this.conditions = template.keepIf().toArray(Expression[]::new);
        this.skipEmpty = mapping.skipEmpty();
        this.rows = new Choosing(template.rows(), table);
        this.first = mapping.inherited();
        this.isOfParentsNode = rows.takesAll() && template.rows().from().term() instanceof Term.Here;
        this.columns = new Cells[template.columns().size()];
        for (int i = 0; i < columns.length; i++) {
            ColumnMapping column = template.columns().get(i);
            boolean inKey = mapping.table().key().contains(column.column().name());
            String refers = column.column().refers();
            TablePlan shared = refers == null ? null : new TablePlan(contract, contract.mapping(refers));
            columns[i] = new Cells(table, column, first + i, inKey, shared);
        }
        this.required = IntStream.range(0, columns.length)
                .filter(i -> template.columns().get(i).column().required())
                .mapToObj(i -> columns[i])
                .toArray(Cells[]::new);
        template.keepIf().forEach(condition -> condition.columns().forEach(deciding::set));
        for (int i = columns.length - 1; i >= 0; i--) {
            if (deciding.get(first + i)
                    && template.columns().get(i).source() instanceof ValueSource.Computed computed) {
                computed.expression().columns().forEach(deciding::set);
            }
        }
    }

    RowTemplate template() {
        return template;
    }

    Choosing rows() {
        return rows;
    }

    /** Whether it makes a single row, from the parent row's own element. */
    boolean isOfParentsNode() {
        return isOfParentsNode;
    }

    void fill(Frame row) {
        for (Cells column : columns) {
            column.fill(row);
        }
    }

    /**
     * Whether the row is kept. A dropped row's findings are discarded, except those that may explain why it was
     * dropped.
     */
    boolean keeps(Frame row, Run run) {
        if (isWanted(row, run)) {
            return true;
        }
        for (int i = 0; i < row.notes().size(); i++) {
            Frame.Note note = row.notes().get(i);
            if (!note.rejects() && (deciding.get(note.column()) || (skipEmpty && !row.hasData))) {
                run.changed(finding(note, row));
            }
        }
        return false;
    }

    private boolean isWanted(Frame row, Run run) {
        try {
            for (Expression condition : conditions) {
                if (!Boolean.TRUE.equals(row.test(condition))) {
                    return false;
                }
            }
        } catch (InvalidValue fault) {
            run.fault(fault, table, row.node);
            return true;
        }
        return row.hasData || !skipEmpty;
    }

    /** Adds the findings of a kept row to the run. */
    void report(Frame row, Run run) {
        for (int i = 0; i < row.notes().size(); i++) {
            Frame.Note note = row.notes().get(i);
            if (!note.rejects()) {
                run.changed(finding(note, row));
            } else if (!note.fault().code().equals(Frame.CONSEQUENCE)) {
                run.fault(finding(note, row));
            }
        }
        for (Cells column : required) {
            Finding missing = column.missing(row);
            if (missing != null) {
                run.fault(missing);
            }
        }
    }

    private Finding finding(Frame.Note note, Frame row) {
        return columns[note.column() - first].finding(note, row);
    }
}
