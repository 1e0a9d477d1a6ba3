package dev.xshred.engine.reading;

import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.expr.ExpressionNames;
import dev.xshred.engine.path.ChoiceName;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.PathNames;
import dev.xshred.engine.value.Lookup;
import dev.xshred.engine.value.Notation;
import java.util.List;
import java.util.Map;

/** What is in scope at some place in a contract, and the parsing of paths and expressions there. */
record Names(PathNames paths, Map<String, Lookup> lookups, Notation notation) {
    Names with(ChoiceName choice) {
        return new Names(paths.with(choice), lookups, notation);
    }

    Names readingAs(Notation other) {
        return new Names(paths, lookups, other);
    }

    Path path(JsonEntry entry) {
        return entry.parsed(text -> Path.parse(text, paths));
    }

    Path nodes(JsonEntry entry) {
        Path path = path(entry);
        if (!path.selectsNodes()) {
            throw entry.wrong("must select elements or attributes, not give a value");
        }
        return path;
    }

    Expression value(JsonEntry entry, List<String> columns) {
        return entry.parsed(text -> Expression.parse(text, new ExpressionNames(paths, columns, lookups, notation)));
    }

    Expression condition(JsonEntry entry, List<String> columns) {
        return entry.parsed(
                text -> Expression.parseCondition(text, new ExpressionNames(paths, columns, lookups, notation)));
    }
}
