package dev.xshred.authoring.check;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.expr.RowScope;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.path.ChoiceName;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.Scope;
import dev.xshred.engine.path.Slice;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.plan.Trace;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of one document that went into its kept rows. It evaluates each column again to see which nodes that reads.
 */
final class NodesRead {
    /** Each is indexed by {@link Node#order}. All the text inside these was read. */
    final BitSet text = new BitSet();

    final BitSet markup = new BitSet();

    /** These made a row, or were counted or tested for. */
    final BitSet noticed = new BitSet();

    private final IdentityHashMap<BitSet, Set<Object>> marked = new IdentityHashMap<>();

    private final IdentityHashMap<BitSet, Map<Object, Integer>> markedOfSlices = new IdentityHashMap<>();

    NodesRead(Trace trace) {
        for (Trace.Attempt row : trace.kept()) {
            noticed.set(row.node().order());
            int index = row.table().inherited();
            for (ColumnMapping column : row.template().columns()) {
                column(column, storesNull(row.scope(), index++), row);
                row.node().allowance().release(0);
            }
        }
    }

    /** False for an invalid value, which is reported as a rejection instead. */
    private static boolean storesNull(RowScope row, int column) {
        try {
            return row.column(column) == null;
        } catch (InvalidValue fault) {
            return false;
        }
    }

    private void column(ColumnMapping column, boolean storesNull, Trace.Attempt row) {
        if (column.source() instanceof ValueSource.FromPath from) {
            notice(from.path(), row);
            // For a reference to a shared row, that row's own columns determine what is read.
            if (storesNull || column.column().refers() != null) {
                return;
            }
            if (column.column().type().kind() == ColumnType.Kind.XML) {
                mark(from.path().select(row.node(), row.scope()), markup);
            } else if (!fallsBack(column, from.path(), row)) {
                read(from.path().term(), row.node(), from.path().scopeAt(row.node(), row.scope()));
            }
        } else if (column.source() instanceof ValueSource.Computed computed) {
            computed.expression().paths().forEach(path -> notice(path, row));
            try {
                if (!storesNull) {
                    computed.expression().evaluate(row.node(), new Listening(row.scope()));
                }
            } catch (InvalidValue fault) {
                // The document's findings already report this.
            }
        }
    }

    /** Whether the column holds its lookup's fallback, in which case the original code is lost. */
    private static boolean fallsBack(ColumnMapping column, Path path, Trace.Attempt row) {
        if (column.lookup() == null || column.fallback() == null) {
            return false;
        }
        try {
            String code = path.value(row.node(), row.scope());
            return code != null && !column.lookup().has(Misfits.cleaned(code, column));
        } catch (InvalidValue fault) {
            return false;
        }
    }

    private void notice(Path path, Trace.Attempt row) {
        for (Term.Selection selection : selections(path.term())) {
            mark(selection.select(row.node(), path.scopeAt(row.node(), row.scope())), noticed);
        }
    }

    private void read(Term term, Node context, Scope scope) {
        if (term instanceof Term.Selection selection) {
            mark(selection.select(context, scope), text);
        } else if (term instanceof Term.Call call && call.function().readsText()) {
            for (Term argument : call.arguments()) {
                if (argument instanceof Term.Selection selection) {
                    // XPath's functions take the first of several nodes.
                    selection.select(context, scope).stream().limit(1).forEach(node -> text.set(node.order()));
                } else {
                    read(argument, context, scope);
                }
            }
        } else if (term instanceof Term.Operation operation
                && !operation.operator().isLogical()) {
            read(operation.left(), context, scope);
            read(operation.right(), context, scope);
        }
    }

    /** A long list that many rows share is walked once. */
    private void mark(List<Node> nodes, BitSet marks) {
        if (nodes instanceof Slice slice) {
            // Slices of one family share their outer end, so only the part beyond the longest so far is new.
            Map<Object, Integer> sizes = markedOfSlices.computeIfAbsent(marks, unused -> new HashMap<>());
            for (int i = sizes.getOrDefault(slice.family(), 0); i < slice.size(); i++) {
                marks.set(slice.fromOuterEnd(i).order());
            }
            sizes.merge(slice.family(), slice.size(), Math::max);
        } else if (!(nodes instanceof SharedNodes)
                || marked.computeIfAbsent(marks, unused -> new HashSet<>()).add(SharedNodes.key(nodes))) {
            nodes.forEach(node -> marks.set(node.order()));
        }
    }

    /** The parts of a term that select nodes, outside its predicates. */
    static List<Term.Selection> selections(Term term) {
        if (term instanceof Term.Selection selection) {
            return List.of(selection);
        }
        List<Term> parts = term instanceof Term.Call call
                ? call.arguments()
                : term instanceof Term.Operation operation ? List.of(operation.left(), operation.right()) : List.of();
        return parts.stream().flatMap(part -> selections(part).stream()).toList();
    }

    /** A row's scope that records which nodes an expression reads. A CASE branch that is not taken reads none. */
    private final class Listening implements RowScope {
        private final RowScope row;

        Listening(RowScope row) {
            this.row = row;
        }

        @Override
        public void reading(Path path, Node context) {
            read(path.term(), context, path.scopeAt(context, row));
        }

        @Override
        public @Nullable Object column(int index) {
            return row.column(index);
        }

        @Override
        public List<Node> chosen(ChoiceName choice) {
            return row.chosen(choice);
        }

        @Override
        public @Nullable String key() {
            return row.key();
        }

        @Override
        public @Nullable String source(String column) {
            return row.source(column);
        }

        @Override
        public int position() {
            return row.position();
        }
    }
}
