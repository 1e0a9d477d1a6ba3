package dev.xshred.engine.path;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Texts;
import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path of a contract: a subset of XPath.
 *
 * @param shortcut the fast path for a plain attribute; null for any other path
 */
public record Path(String text, Term term, @Nullable AttributeShortcut shortcut, boolean usesCurrent) {
    public static final Path HERE = new Path(".", new Term.Here(), null, false);

    /** Throws {@link dev.xshred.engine.syntax.SyntaxError}. */
    public static Path parse(String text, PathNames names) {
        Term term = new PathParser(text, names).parse();
        return new Path(
                text, term, AttributeShortcut.of(term), term.anchor().choices().contains(ChoiceName.CURRENT));
    }

    public boolean selectsNodes() {
        return term instanceof Term.Selection;
    }

    /** Whether all that it can select are elements. */
    public boolean selectsElements() {
        return selectsElements(term);
    }

    private static boolean selectsElements(Term term) {
        if (term instanceof Term.Union union) {
            return union.parts().stream().allMatch(Path::selectsElements);
        }
        if (term instanceof Term.Filtered filtered) {
            return selectsElements(filtered.nodes());
        }
        if (term instanceof Siblings siblings) {
            return selectsElements(siblings.ofParent());
        }
        if (term instanceof Term.Steps path) {
            Step.Axis last = path.steps().get(path.steps().size() - 1).axis();
            return !last.isAttribute() && last != Step.Axis.TEXT;
        }
        return term instanceof Term.Selection && !(term instanceof Term.Top);
    }

    /** Whether its value depends on the row's number. */
    public boolean readsPosition() {
        return anchor().row();
    }

    public Anchor anchor() {
        Anchor own = term.anchor();
        return usesCurrent
                ? new Anchor(
                        0,
                        own.choices().stream()
                                .filter(choice -> !choice.equals(ChoiceName.CURRENT))
                                .toList(),
                        own.row())
                : own;
    }

    /** The scope in which a part of its {@link #term} is evaluated. */
    public Scope scopeAt(Node context, Scope scope) {
        return usesCurrent ? new CurrentScope(scope, context) : scope;
    }

    /** Only for a path that {@link #selectsNodes}. The caller must not change the list. */
    public List<Node> select(Node context, Scope scope) {
        return ((Term.Selection) term).select(context, scopeAt(context, scope));
    }

    /** The one node that it selects, if any. Throws {@link InvalidValue} if there are several. */
    public @Nullable Node single(Node context, Scope scope) {
        return single(select(context, scope));
    }

    private @Nullable Node single(List<Node> nodes) {
        int count = nodes.size();
        if (count > 1) {
            nodes.get(0).allowance().listed(count);
            // The indentation between child elements is not a value.
            List<Node> values = nodes.stream()
                    .filter(node -> node.kind() != Node.Kind.TEXT || !Texts.isBlank(node.text()))
                    .toList();
            if (values.size() > 1) {
                throw new InvalidValue(
                        FindingCode.SEVERAL_VALUES,
                        text + " finds " + values.size() + " values; choose one with a predicate, or give them a table",
                        values.get(1).location(),
                        null);
            }
            return values.isEmpty() ? nodes.get(0) : values.get(0);
        }
        return count == 0 ? null : nodes.get(0);
    }

    /** Its one value, untrimmed. Null if there is none or it is nil. Throws {@link InvalidValue}. */
    public @Nullable String value(Node context, Scope scope) {
        scope.reading(this, context);
        Node element = shortcut == null ? null : shortcut.element(context, scope);
        if (shortcut != null && element != null) {
            Node attribute = element.attribute(shortcut.nameHash());
            if (attribute == null || attribute.isSole(shortcut.name())) {
                return attribute == null ? null : attribute.text();
            }
        }
        if (term instanceof Term.Here) {
            return valueOf(context);
        }
        if (selectsNodes()) {
            Node node = single(context, scope);
            return node == null ? null : valueOf(node);
        }
        if (term instanceof Term.Key) {
            return scope.key();
        }
        if (term instanceof Term.Source source) {
            return scope.source(source.column());
        }
        Scope inner = scopeAt(context, scope);
        return Coercions.text(withSingleArguments(term, context, inner)
                .evaluate(new Term.Focus(context, scope.position(), 0, inner)));
    }

    /**
     * Rewrites the term so that a function given several nodes fails. XPath would use the first and silently lose the
     * rest. The rewritten term is used only once, so it gets anchors that disable caching.
     */
    private Term withSingleArguments(Term part, Node context, Scope scope) {
        if (part instanceof Term.Operation operation) {
            return new Term.Operation(
                    operation.operator(),
                    withSingleArguments(operation.left(), context, scope),
                    withSingleArguments(operation.right(), context, scope),
                    Anchor.CONTEXT);
        }
        if (!(part instanceof Term.Call call)) {
            return part;
        }
        List<Term> arguments = new ArrayList<>();
        for (Term argument : call.arguments()) {
            if (argument instanceof Term.Selection nodes && call.function().takesOneNode()) {
                Node node = single(nodes.select(context, scope));
                arguments.add(new Term.Literal(new Term.NodeSet(node == null ? List.of() : List.of(node))));
            } else {
                arguments.add(withSingleArguments(argument, context, scope));
            }
        }
        return new Term.Call(call.function(), arguments, Anchor.CONTEXT);
    }

    /** All the text inside a node; null if it is nil. */
    public static @Nullable String valueOf(Node node) {
        String text = node.text();
        if (node.isNil() && !Texts.isBlank(text)) {
            throw new InvalidValue(
                    FindingCode.INVALID, "the element has xsi:nil=\"true\" but is not empty", node.location(), text);
        }
        return node.isNil() ? null : text;
    }

    /** The location for a finding about its value: the selected node or, if there is none, where it was expected. */
    public String location(Node context, Scope scope) {
        if (!selectsNodes()) {
            return text;
        }
        List<Node> nodes = select(context, scope);
        if (!nodes.isEmpty()) {
            return nodes.get(0).location();
        }
        return term instanceof Term.Steps path && path.start() instanceof Term.Here
                ? context.location() + "/" + text
                : text;
    }
}
