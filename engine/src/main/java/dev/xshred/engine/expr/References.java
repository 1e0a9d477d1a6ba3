package dev.xshred.engine.expr;

import dev.xshred.engine.expr.Expression.PathUse;
import dev.xshred.engine.expr.Tokens.Token;
import dev.xshred.engine.path.Anchor;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.syntax.SyntaxError;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Lookup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Resolves the paths, columns and lookups of one expression while it is parsed, and notes what it reads. */
final class References {
    private final ExpressionNames names;
    private final Operands operands;
    private final Set<Integer> columns = new HashSet<>();
    private final IdentityHashMap<Expr, Join> joins = new IdentityHashMap<>();
    private List<PathUse> paths = new ArrayList<>();
    private int columnUses;
    private boolean shares;

    /** A checkpoint in the parse, for finding out which paths and columns have been referenced since. */
    record Mark(int paths, int columnUses) {}

    /** @param shares whether parts share their results even outside an aggregate */
    References(ExpressionNames names, boolean shares) {
        this.shares = shares;
        this.names = names;
        this.operands = new Operands(names.notation());
    }

    Expression expression(String text, Expr tree, Expr directTree) {
        return new Expression(
                text, operands, tree, directTree, List.copyOf(paths), Set.copyOf(columns), Join.of(tree, joins));
    }

    Mark mark() {
        return new Mark(paths.size(), columnUses);
    }

    Anchor anchorSince(Mark mark) {
        return Expression.anchorOf(paths.subList(mark.paths(), paths.size()))
                .and(columnUses > mark.columnUses() ? Anchor.ROW : Anchor.NONE);
    }

    /** Wraps a part parsed since the mark in a cache, if rows with the same inputs can share its result. */
    Expr shared(Mark mark, Expr part) {
        if (!shares || paths.size() == mark.paths() || part instanceof Expr.Shared) {
            return part;
        }
        Anchor anchor = anchorSince(mark);
        return anchor.isShared() ? new Expr.Shared(part, anchor) : part;
    }

    /** Notes an equality that an index can serve: one of whose sides is a key, and the other a choice's value. */
    void noteJoin(Expr equality, Expr key, Anchor ofKey, Expr probe, Anchor ofProbe) {
        if (ofKey.isKey()
                && !ofKey.row()
                && ofProbe.isProbe()
                && !ofProbe.choices().isEmpty()) {
            joins.put(equality, new Join(key, probe));
        }
    }

    Expr valueOf(Path path) {
        paths.add(new PathUse(path, true, List.of()));
        return new Expr.PathValue(path);
    }

    record Inside(Expr expr, Anchor anchor) {}

    /** Parses something whose paths start from each node of {@code path}. */
    Inside forEachNodeOf(Path path, Supplier<Expr> parser) {
        List<PathUse> outer = paths;
        paths = new ArrayList<>();
        Mark mark = mark();
        // Always cache inside an aggregate: a single evaluation can be expensive even if the document was cheap so far.
        boolean sharesOutside = shares;
        shares = true;
        Inside each = new Inside(parser.get(), anchorSince(mark));
        shares = sharesOutside;
        outer.add(new PathUse(path, false, List.copyOf(paths)));
        paths = outer;
        return each;
    }

    Path path(Token token) {
        try {
            return Path.parse(token.text(), names.paths());
        } catch (SyntaxError error) {
            throw error.within(token.offset() + 1);
        }
    }

    Expr column(Token name) {
        for (int i = 0; i < names.columns().size(); i++) {
            if (names.columns().get(i).equalsIgnoreCase(name.text())) {
                columns.add(i);
                columnUses++;
                return new Expr.ColumnValue(i);
            }
        }
        throw new SyntaxError(
                name.text() + " is not a column defined before this"
                        + Nearest.to(name.text(), names.columns())
                                .map(nearest -> "; did you mean " + nearest + "?")
                                .orElse("; a path goes in {braces}, and a text in 'single quotes'"),
                name.offset());
    }

    Lookup lookup(Token name) {
        Lookup lookup = names.lookups().get(name.text());
        if (lookup == null) {
            throw new SyntaxError(
                    "unknown lookup " + name.text()
                            + Nearest.hint(name.text(), names.lookups().keySet()),
                    name.offset());
        }
        return lookup;
    }

    /** False for a literal that would fail in every document. */
    boolean canBe(Function.Parameter parameter, Expr argument) {
        if (!(argument instanceof Expr.Literal literal) || Operands.isEmpty(literal.value())) {
            return true;
        }
        try {
            return switch (parameter) {
                case NUMBER, INTEGER -> operands.number(literal.value()) != null;
                case TIME -> operands.time(literal.value()) != null;
                default -> true;
            };
        } catch (InvalidValue fault) {
            return false;
        }
    }
}
