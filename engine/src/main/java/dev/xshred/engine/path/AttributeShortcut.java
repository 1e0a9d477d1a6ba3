package dev.xshred.engine.path;

import dev.xshred.engine.xml.Node;
import org.jspecify.annotations.Nullable;

/**
 * A path of the form {@code @name} or {@code $choice/@name}. Most of a wide contract's are, and their value can usually
 * be had without a list of nodes.
 *
 * @param name interned, as the parser's names are, so that comparing the two is quick
 */
public record AttributeShortcut(@Nullable ChoiceName choice, String name, int nameHash) {
    static @Nullable AttributeShortcut of(Term term) {
        if (!(term instanceof Term.Steps path) || path.steps().size() > 1) {
            return null;
        }
        Step step = path.steps().get(0);
        String name = step.name();
        if (name == null
                || !step.axis().isAttribute()
                || step.namespaces() != null
                || !step.predicates().isEmpty()) {
            return null;
        }
        ChoiceName choice = path.start() instanceof Term.Chosen chosen ? chosen.choice() : null;
        return choice != null || path.start() instanceof Term.Here
                ? new AttributeShortcut(choice, name.intern(), step.nameHash())
                : null;
    }

    /** Null unless there is exactly one. */
    @Nullable
    Node element(Node context, Scope scope) {
        return choice == null ? context : scope.sole(choice);
    }
}
