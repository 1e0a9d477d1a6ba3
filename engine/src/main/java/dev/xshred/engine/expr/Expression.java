package dev.xshred.engine.expr;

import dev.xshred.engine.path.Anchor;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.PathReads;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An expression of a contract: SQL's, with paths in braces. */
public final class Expression {
    private final String text;
    private final Operands operands;
    private final Expr tree;

    /** The same tree without caching wrappers, which would only slow a small document down. */
    private final Expr directTree;

    private final List<PathUse> paths;
    private final Set<Integer> columns;
    private final Anchor anchor;
    private final @Nullable Join join;

    /** A path in the expression. The paths {@code inside} start from each node that it selects. */
    record PathUse(Path path, boolean readsText, List<PathUse> inside) {
        Anchor anchor() {
            return path.anchor().and(anchorOf(inside).withoutContext());
        }
    }

    static Anchor anchorOf(List<PathUse> uses) {
        return uses.stream().map(PathUse::anchor).reduce(Anchor.NONE, Anchor::and);
    }

    Expression(
            String text,
            Operands operands,
            Expr tree,
            Expr directTree,
            List<PathUse> paths,
            Set<Integer> columns,
            @Nullable Join join) {
        this.text = text;
        this.operands = operands;
        this.tree = tree;
        this.directTree = directTree;
        this.paths = paths;
        this.columns = columns;
        this.anchor = anchorOf(paths).and(columns.isEmpty() ? Anchor.NONE : Anchor.ROW);
        this.join = join;
    }

    /** Throws {@link dev.xshred.engine.syntax.SyntaxError}. */
    public static Expression parse(String text, ExpressionNames names) {
        return ExpressionParser.parse(text, names, ExpressionParser::expression);
    }

    /** As {@link #parse}, and refuses what can be seen not to be true or false. */
    public static Expression parseCondition(String text, ExpressionNames names) {
        return ExpressionParser.parse(text, names, parser -> parser.truth(parser::expression));
    }

    Expr tree() {
        return directTree;
    }

    public String text() {
        return text;
    }

    public Anchor anchor() {
        return anchor;
    }

    /** The steps to charge each time that it is evaluated for one of many nodes. */
    public int weight() {
        return Expr.weight(text.length());
    }

    /**
     * Narrows the nodes with an index where possible, keeping their order. The condition is not true for any node left
     * out.
     */
    public List<Node> candidates(List<Node> nodes, RowScope scope) {
        return join == null || !(nodes instanceof SharedNodes) ? nodes : join.candidates(nodes, scope, operands);
    }

    /** The paths that start from its own element. */
    public List<Path> paths() {
        return paths.stream().map(PathUse::path).toList();
    }

    /** The indexes in the row of the columns that it reads. */
    public Set<Integer> columns() {
        return columns;
    }

    /** Whether its value depends on the row's number, other than through a column. */
    public boolean readsPosition() {
        return paths.stream().anyMatch(use -> use.path().readsPosition());
    }

    /**
     * Gives a {@code String}, {@code BigDecimal}, {@code Boolean} or {@code Temporal}. Throws
     * {@link dev.xshred.engine.value.InvalidValue}.
     */
    public @Nullable Object evaluate(Node context, RowScope scope) {
        return (context.allowance().isBusy() ? tree : directTree).evaluate(new Expr.At(context, scope, operands));
    }

    /** Null is SQL's unknown. */
    public @Nullable Boolean test(Node context, RowScope scope) {
        return Operands.truth(evaluate(context, scope));
    }

    /** Every {@code $source.NAME} that it reads. */
    public Set<String> sourceColumns() {
        PathReads reads = new PathReads();
        addTo(reads, Set.of());
        return reads.sourceColumns();
    }

    public void addTo(PathReads reads, Set<PathReads.Place> context) {
        addTo(reads, context, paths);
    }

    private static void addTo(PathReads reads, Set<PathReads.Place> context, List<PathUse> uses) {
        for (PathUse use : uses) {
            Set<PathReads.Place> places = reads.select(use.path(), context);
            if (use.readsText()) {
                reads.readText(places);
            }
            addTo(reads, places, use.inside());
        }
    }
}
