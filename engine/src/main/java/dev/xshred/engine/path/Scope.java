package dev.xshred.engine.path;

import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a path can see besides the document. */
public interface Scope {
    /** The elements of a named choice, in document order. */
    List<Node> chosen(ChoiceName choice);

    /** Equal in two scopes only if the choice has the same elements in both. */
    default Object identity(ChoiceName choice) {
        return SharedNodes.key(chosen(choice));
    }

    @Nullable
    String key();

    @Nullable
    String source(String column);

    /** The row's number under its parent, from 1. */
    int position();

    /** Called for each path whose value is read, so that a tool can see what an expression really used. */
    default void reading(Path path, Node context) {}

    /** Null unless exactly one is chosen. */
    default @Nullable Node sole(ChoiceName name) {
        List<Node> chosen = chosen(name);
        return chosen.size() == 1 ? chosen.get(0) : null;
    }
}
