package dev.xshred.engine.plan;

import dev.xshred.engine.contract.Check;
import dev.xshred.engine.contract.Choice;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.Selector;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.contract.TableMapping.OnDuplicate;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one table under each row of its parent, and then those of its children. */
final class TablePlan {

    private final TableMapping mapping;
    private final Table table;
    private final int index;
    private final int[] key;
    private final int[] parentKey;
    private final int[] link;
    private final boolean keyHoldsParents;
    private final List<TemplatePlan> templates = new ArrayList<>();
    private final TablePlan[] children;
    private final Check[] checks;

    private record Made(Frame row, TemplatePlan template) {}

    /** A nested element that waits for its turn, and the row that encloses it. */
    private record Pending(Node node, @Nullable Frame enclosing) {}

    TablePlan(Contract contract, TableMapping mapping) {
        this.mapping = mapping;
        this.table = mapping.table();
        this.index = contract.layout().indexOf(table.name());
        this.key = places(table, table.key());
        Table parent = table.parent() == null
                ? null
                : contract.layout().table(table.parent().table());
        this.parentKey = parent == null ? new int[0] : places(parent, parent.key());
        this.keyHoldsParents =
                table.parent() != null && table.key().containsAll(table.parent().columns());
        Link enclosing = table.enclosing();
        this.link = enclosing == null ? new int[0] : places(table, enclosing.columns());
        mapping.templates().forEach(template -> templates.add(new TemplatePlan(mapping, template)));
        this.children = contract.tables().stream()
                .filter(child -> child.table().parent() != null
                        && child.table().parent().table().equals(table.name()))
                .map(child -> new TablePlan(contract, child))
                .toArray(TablePlan[]::new);
        this.checks = mapping.checks().toArray(Check[]::new);
    }

    private static int[] places(Table table, List<String> columns) {
        return columns.stream().mapToInt(table::indexOf).toArray();
    }

    String name() {
        return table.name();
    }

    int width() {
        return table.columns().size();
    }

    List<Choice> choices() {
        return mapping.choices();
    }

    /** The one row of the root table. */
    Frame rootRow(Node element, Run run) {
        Frame row = new Frame(run, null, this, element, 1);
        fill(templates.get(0), row, run);
        run.countRows(1);
        return row;
    }

    void finishRoot(Frame row, Run run) {
        finish(new Made(row, templates.get(0)), true, run);
    }

    /** Null if a part of it is missing, which has its own finding. */
    @Nullable
    List<Object> keyOf(Frame row) {
        List<Object> parts = new ArrayList<>(key.length);
        for (int column : key) {
            Object value = row.values[column];
            if (value == null) {
                return null;
            }
            // Java's equality of these two is not the database's.
            parts.add(value instanceof byte[] || value instanceof OffsetDateTime ? Keys.spell(List.of(value)) : value);
        }
        return parts;
    }

    private void fillUnder(Frame parent, Run run) {
        List<Made> rows = new ArrayList<>();
        for (TemplatePlan template : templates) {
            List<Node> nodes = Choosing.select(template.rows(), parent.node, parent, run, name());
            if (mapping.recursion() != null) {
                nest(nodes, mapping.recursion().rows(), parent, rows, run);
                continue;
            }
            for (int i = 0; i < nodes.size(); i++) {
                make(template, nodes.get(i), parent, rows, run);
            }
        }
        boolean dropsDuplicates = mapping.onDuplicate() != OnDuplicate.REJECT;
        boolean areUnique = keyHoldsParents && (rows.size() < 2 || dropsDuplicates);
        for (Made made : dropsDuplicates && rows.size() > 1 ? withoutDuplicates(rows, run) : rows) {
            finish(made, areUnique, run);
        }
    }

    /** Null if the row does not stay. */
    private @Nullable Frame make(TemplatePlan template, Node node, Frame parent, List<Made> rows, Run run) {
        Frame row = new Frame(run, parent, this, node, rows.size() + 1);
        for (int i = 0; i < parentKey.length; i++) {
            row.values[i] = parent.values[parentKey[i]];
        }
        fill(template, row, run);
        if (!template.keeps(row, run)) {
            run.skipped(name(), template.rows().from().term() instanceof Term.Here ? 0 : 1);
            return null;
        }
        run.countRows(1);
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
    private void nest(List<Node> outermost, Selector nested, Frame parent, List<Made> rows, Run run) {
        Deque<Pending> pending = new ArrayDeque<>();
        outermost.forEach(node -> pending.addLast(new Pending(node, null)));
        Set<Node> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            Pending next = pending.removeFirst();
            Frame row = seen.add(next.node()) ? make(templates.get(0), next.node(), parent, rows, run) : null;
            if (row == null) {
                continue;
            }
            for (int i = 0; next.enclosing() != null && i < link.length; i++) {
                row.values[link[i]] = next.enclosing().values[key[i]];
            }
            List<Node> inside = Choosing.select(nested, row.node, row, run, name());
            for (int i = inside.size() - 1; i >= 0; i--) {
                if (inside.get(i).isBelow(row.node)) {
                    pending.addFirst(new Pending(inside.get(i), row));
                }
            }
        }
    }

    private List<Made> withoutDuplicates(List<Made> rows, Run run) {
        List<Made> kept = new ArrayList<>();
        Map<List<Object>, Integer> places = new HashMap<>();
        for (Made made : rows) {
            List<Object> itsKey = keyOf(made.row());
            Integer earlier = itsKey == null ? null : places.putIfAbsent(itsKey, kept.size());
            if (earlier == null) {
                kept.add(made);
            } else if (mapping.onDuplicate() == OnDuplicate.LAST) {
                kept.set(earlier, made);
            }
        }
        run.skipped(name(), rows.size() - kept.size());
        run.countRows(kept.size() - rows.size());
        return kept;
    }

    /** @param isUnique whether no other row can have its key */
    private void finish(Made made, boolean isUnique, Run run) {
        Frame row = made.row();
        made.template().report(row, run);
        List<Object> itsKey = isUnique ? null : keyOf(row);
        if (itsKey != null && !run.claim(this, itsKey)) {
            String message = "an earlier row has the same " + String.join(", ", table.key());
            run.fault(new Finding(
                    FindingCode.DUPLICATE_KEY, name(), null, row.node.location(), message, Keys.spell(itsKey)));
        }
        for (Check check : checks) {
            check(check, row, run);
        }
        run.add(index, new Row(row.values));
        if (run.trace != null) {
            run.trace.kept().add(new Trace.Attempt(mapping, made.template().template(), row.node, row));
        }
        for (TablePlan child : children) {
            child.fillUnder(row, run);
        }
    }

    private void check(Check check, Frame row, Run run) {
        try {
            if (Boolean.FALSE.equals(check.condition().test(row.node, row))) {
                String message = "the check \"" + check.name() + "\" does not hold";
                run.fault(new Finding(FindingCode.CHECK, name(), null, row.node.location(), message, null));
            }
        } catch (InvalidValue fault) {
            run.fault(fault, name(), row.node);
        }
    }
}
