package dev.xshred.engine.plan;

import dev.xshred.engine.contract.Check;
import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.contract.TableMapping.OnDuplicate;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one table under each row of its parent, and then those of its children. */
final class TablePlan {
    /**
     * A dropped row does not count towards the row limit, so it is charged as work: this, plus some for each column.
     */
    private static final int STEPS_PER_DROPPED_ROW = 16;

    private static final int BYTES_PER_PENDING = 80;

    private final TableMapping mapping;
    private final Table table;
    private final String name;
    private final int index;
    private final int[] key;
    private final int[] parentKey;
    private final int[] link;
    private final boolean linksById;
    private final boolean keyHoldsParents;
    /** Whether the rows under one parent differ in their key, whatever the document. */
    private final boolean siblingsDiffer;

    private final TemplatePlan[] templates;
    private final TablePlan[] children;
    private final Check[] checks;
    private final Choosing[] choices;
    private final @Nullable Choosing nested;

    private record Made(Frame row, TemplatePlan template) {}

    /** A nested element that waits for its turn, and the row that encloses it. */
    private record Pending(Node node, @Nullable Frame enclosing) {}

    TablePlan(Contract contract, TableMapping mapping) {
        this.mapping = mapping;
        this.table = mapping.table();
        this.name = table.name().intern();
        this.index = contract.layout().indexOf(table.name());
        this.key = places(table, table.key());
        Table parent = table.parent() == null
                ? null
                : contract.layout().table(table.parent().table());
        this.linksById = parent != null && parent.id() != null;
        this.parentKey = parent == null || linksById ? new int[0] : places(parent, parent.key());
        this.keyHoldsParents =
                table.parent() != null && table.key().containsAll(table.parent().columns());

        Link enclosing = table.enclosing();
        this.link = enclosing == null ? new int[0] : places(table, enclosing.columns());
        this.templates = mapping.templates().stream()
                .map(template -> new TemplatePlan(contract, mapping, template))
                .toArray(TemplatePlan[]::new);
        this.siblingsDiffer = table.key().stream().anyMatch(this::tellsSiblingsApart);
        this.children = contract.tables().stream()
                .filter(child -> child.table().parent() != null
                        && child.table().parent().table().equals(table.name()))
                .map(child -> new TablePlan(contract, child))
                .toArray(TablePlan[]::new);
        this.checks = mapping.checks().toArray(Check[]::new);
        this.choices = mapping.choices().stream()
                .map(choice -> new Choosing(choice.selector(), choice.name().name()))
                .toArray(Choosing[]::new);
        this.nested = mapping.recursion() == null
                ? null
                : new Choosing(mapping.recursion().rows(), table.name());
    }

    /** True of a row number, and of a constant that each template of a single row has for itself. */
    private boolean tellsSiblingsApart(String column) {
        List<ColumnMapping> sources = mapping.templates().stream()
                .flatMap(template -> template.columns().stream())
                .filter(own -> own.column().name().equals(column))
                .toList();
        long constants = sources.stream()
                .flatMap(own -> own.source() instanceof ValueSource.Constant && own.unsaid() instanceof String text
                        ? Stream.of(text)
                        : Stream.empty())
                .distinct()
                .count();
        return sources.size() == templates.length
                && (sources.stream().allMatch(ColumnMapping::isRowNumber)
                        || (constants == templates.length
                                && mapping.recursion() == null
                                && Arrays.stream(templates).allMatch(TemplatePlan::isOfParentsNode)));
    }

    private static int[] places(Table table, List<String> columns) {
        return columns.stream().mapToInt(table::indexOf).toArray();
    }

    String name() {
        return name;
    }

    int width() {
        return table.columns().size();
    }

    int choiceCount() {
        return choices.length;
    }

    Choosing choice(int slot) {
        return choices[slot];
    }

    /** The one row of the root table, or the row of a shared table that a node gives. */
    Frame soleRow(Node element, Run run) {
        Frame row = new Frame(run, null, this, element, 1);
        long mark = run.allowance.mark();
        fill(templates[0], row, run);
        run.allowance.release(mark);
        run.made(index, row);
        return row;
    }

    void finishSole(Frame row, Run run) {
        finish(new Made(row, templates[0]), true, run);
    }

    /** Null if a part of it is missing, which has its own finding. */
    @Nullable
    RowKey keyOf(Frame row) {
        List<Object> parts = new ArrayList<>(key.length);
        for (int column : key) {
            Object value = row.values[column];
            if (value == null) {
                return null;
            }
            // Java's equals differs from the database's for these two types, so compare them as text.
            if (value instanceof byte[] || value instanceof OffsetDateTime) {
                value = Keys.spell(List.of(value));
                row.node.allowance().spendOn(value);
                row.node.allowance().keep(Footprint.of(value));
            }
            parts.add(value);
        }
        return new RowKey(parts);
    }

    boolean hasKeyPart(Frame row) {
        for (int column : key) {
            if (row.values[column] != null && !"".equals(row.values[column])) {
                return true;
            }
        }
        return false;
    }

    private void fillUnder(Frame parent, Run run) {
        long mark = run.allowance.mark();
        List<Made> rows = new ArrayList<>();
        for (TemplatePlan template : templates) {
            if (template.isOfParentsNode() && nested == null) {
                make(template, parent.node, parent, rows, run);
                continue;
            }
            List<Node> nodes = template.rows().select(parent.node, parent, run);
            if (nested != null) {
                nest(nodes, nested, parent, rows, run);
                continue;
            }
            for (int i = 0; i < nodes.size(); i++) {
                make(template, nodes.get(i), parent, rows, run);
            }
        }
        boolean dropsDuplicates = mapping.onDuplicate() != OnDuplicate.REJECT;
        boolean areUnique = keyHoldsParents && (rows.size() < 2 || dropsDuplicates || siblingsDiffer);
        List<Made> kept = dropsDuplicates && rows.size() > 1 ? withoutDuplicates(rows, run) : rows;
        for (int i = 0; i < kept.size(); i++) {
            finish(kept.get(i), areUnique, run);
        }
        run.allowance.release(mark);
    }

    /** Returns null if the row is dropped. */
    private @Nullable Frame make(TemplatePlan template, Node node, Frame parent, List<Made> rows, Run run) {
        Frame row = new Frame(run, parent, this, node, rows.size() + 1);
        for (int i = 0; i < parentKey.length; i++) {
            row.set(i, parent.values[parentKey[i]]);
        }
        if (linksById) {
            row.set(0, parent.spelledKey());
        }
        long mark = run.allowance.mark();
        fill(template, row, run);
        boolean stays = template.keeps(row, run);
        run.allowance.release(mark);
        if (!stays) {
            long before = run.allowance.steps();
            run.allowance.spend(STEPS_PER_DROPPED_ROW + 2L * width());
            run.allowance.refund(template, before);
            run.skipped(name(), template.template().rows().from().term() instanceof Term.Here ? 0 : 1);
            run.dropped(row);
            return null;
        }
        run.made(index, row);
        rows.add(new Made(row, template));
        return row;
    }

    private void fill(TemplatePlan template, Frame row, Run run) {
        template.fill(row);
        if (run.trace != null) {
            run.trace.tried().add(new Trace.Attempt(mapping, template.template(), row.node, row));
        }
    }

    /** Depth first without recursion, so that rows are numbered in document order and no depth overflows the stack. */
    private void nest(List<Node> outermost, Choosing inner, Frame parent, List<Made> rows, Run run) {
        run.allowance.borrow((long) BYTES_PER_PENDING * outermost.size());
        Deque<Pending> pending = new ArrayDeque<>();
        outermost.forEach(node -> pending.addLast(new Pending(node, null)));
        Set<Node> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            Pending next = pending.removeFirst();
            Frame row = seen.add(next.node()) ? make(templates[0], next.node(), parent, rows, run) : null;
            if (row == null) {
                continue;
            }
            for (int i = 0; next.enclosing() != null && i < link.length; i++) {
                row.set(
                        link[i],
                        table.id() == null
                                ? next.enclosing().values[key[i]]
                                : next.enclosing().spelledKey());
            }
            List<Node> inside = inner.select(row.node, row, run);
            run.allowance.spend(inside.size());
            run.allowance.borrow((long) BYTES_PER_PENDING * inside.size());
            for (int i = inside.size() - 1; i >= 0; i--) {
                if (inside.get(i).isBelow(row.node)) {
                    pending.addFirst(new Pending(inside.get(i), row));
                }
            }
        }
    }

    private List<Made> withoutDuplicates(List<Made> rows, Run run) {
        List<Made> kept = new ArrayList<>();
        Map<RowKey, Integer> places = new HashMap<>();
        for (Made made : rows) {
            RowKey itsKey = keyOf(made.row());
            run.allowance.borrow(itsKey == null ? 0 : itsKey.bytes());
            Integer earlier = itsKey == null ? null : places.putIfAbsent(itsKey, kept.size());
            if (earlier == null) {
                kept.add(made);
            } else if (mapping.onDuplicate() == OnDuplicate.LAST) {
                kept.set(earlier, made);
            }
        }
        run.skipped(name(), rows.size() - kept.size());
        run.uncount(rows.size() - kept.size());
        return kept;
    }

    /** @param isUnique whether no other row can have its key */
    private void finish(Made made, boolean isUnique, Run run) {
        Frame row = made.row();
        long mark = run.allowance.mark();
        made.template().report(row, run);
        RowKey itsKey = isUnique ? null : keyOf(row);
        if (itsKey != null && !run.claim(this, itsKey)) {
            String message = "an earlier row has the same " + String.join(", ", table.key());
            run.fault(new Finding(
                    FindingCode.DUPLICATE_KEY, name(), null, row.node.location(), message, itsKey.spelling()));
        }
        for (Check check : checks) {
            check(check, row, run);
        }
        run.allowance.release(mark);
        if (table.isShared()) {
            run.addShared(index, table, keyOf(row), row);
        } else {
            run.add(index, row);
        }
        if (run.trace != null) {
            run.trace.kept().add(new Trace.Attempt(mapping, made.template().template(), row.node, row));
        }
        // Shared rows are added only here, so that a dropped row adds none.
        for (int i = 0; i < row.referred().size(); i++) {
            row.referred().get(i).finishShared();
        }
        for (TablePlan child : children) {
            child.fillUnder(row, run);
        }
    }

    private void check(Check check, Frame row, Run run) {
        try {
            if (Boolean.FALSE.equals(row.test(check.condition()))) {
                String message = "the check \"" + check.name() + "\" does not hold";
                run.fault(new Finding(FindingCode.CHECK, name(), null, row.node.location(), message, null));
            }
        } catch (InvalidValue fault) {
            run.fault(fault, name(), row.node);
        }
    }
}
