package dev.xshred.engine.path;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.value.TextSearch;
import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The XPath functions that a path may call. */
public enum PathFunction {
    POSITION(0, 0, Reads.NOTHING),
    LAST(0, 0, Reads.NOTHING),
    TRUE(0, 0, Reads.NOTHING),
    FALSE(0, 0, Reads.NOTHING),
    NOT(1, 1, Reads.NOTHING),
    BOOLEAN(1, 1, Reads.NOTHING),
    COUNT(1, 1, Reads.NODES),
    NAME(0, 1, Reads.NODES),
    LOCAL_NAME(0, 1, Reads.NODES),
    NAMESPACE_URI(0, 1, Reads.NODES),
    /** Not XPath's: the local names from the root down to a node, as in {@code /order/lines}. */
    NAME_PATH(0, 1, Reads.NODES),
    /** Not XPath's: see {@link #positionIn}. */
    POSITION_IN(1, 2, Reads.NODES),
    STRING(0, 1, Reads.TEXT),
    STRING_LENGTH(0, 1, Reads.TEXT),
    NORMALIZE_SPACE(0, 1, Reads.TEXT),
    CONCAT(2, Integer.MAX_VALUE, Reads.TEXT),
    STARTS_WITH(2, 2, Reads.TEXT),
    CONTAINS(2, 2, Reads.TEXT),
    SUBSTRING_BEFORE(2, 2, Reads.TEXT),
    SUBSTRING_AFTER(2, 2, Reads.TEXT);

    private static final Pattern SPACE = Pattern.compile("[ \t\r\n]+");

    /** What a function needs of its arguments. */
    enum Reads {
        NOTHING,
        NODES,
        TEXT
    }

    final int least;
    final int most;
    final Reads reads;

    PathFunction(int least, int most, Reads reads) {
        this.least = least;
        this.most = most;
        this.reads = reads;
    }

    /** Whether its result depends on the text of the nodes that it is given. */
    public boolean readsText() {
        return reads == Reads.TEXT;
    }

    /** Whether it makes a value of one of the nodes that it is given. */
    boolean takesOneNode() {
        return reads != Reads.NOTHING && this != COUNT && this != POSITION_IN;
    }

    boolean givesNumber() {
        return this == POSITION || this == LAST || this == COUNT || this == STRING_LENGTH;
    }

    boolean givesTruth() {
        return this == TRUE
                || this == FALSE
                || this == NOT
                || this == BOOLEAN
                || this == STARTS_WITH
                || this == CONTAINS;
    }

    String spelling() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The parser has put {@code .} in place of an argument that was left out. */
    Object apply(List<Term> arguments, Term.Focus focus) {
        Allowance allowance = focus.node().allowance();
        allowance.spend(1);
        Object first = arguments.isEmpty() ? "" : arguments.get(0).evaluate(focus);
        return switch (this) {
            case POSITION -> (double) focus.position();
            case LAST -> (double) focus.size();
            case TRUE -> true;
            case FALSE -> false;
            case NOT -> !Coercions.truth(first);
            case BOOLEAN -> Coercions.truth(first);
            case COUNT -> (double) ((Term.NodeSet) first).nodes().size();
            case NAME -> ofFirstNode(first, Node::name);
            case LOCAL_NAME -> ofFirstNode(first, Node::localName);
            case NAMESPACE_URI -> ofFirstNode(first, Node::namespace);
            case NAME_PATH -> ofFirstNode(first, Node::namePath);
            case POSITION_IN ->
                positionIn(
                        ((Term.NodeSet) first).nodes(),
                        arguments.size() == 1
                                ? List.of(focus.node().document())
                                : ((Term.NodeSet) arguments.get(1).evaluate(focus)).nodes(),
                        focus.node());
            case STRING -> Coercions.text(first);
            case STRING_LENGTH -> {
                String text = Coercions.text(first);
                allowance.spendOn(text);
                yield (double) text.codePointCount(0, text.length());
            }
            case NORMALIZE_SPACE -> {
                String text = Coercions.text(first);
                allowance.spend(text.length());
                allowance.expectCharacters(3L * text.length());
                yield allowance.made(SPACE.matcher(text).replaceAll(" ").trim());
            }
            case CONCAT -> {
                List<String> texts = new ArrayList<>(List.of(Coercions.text(first)));
                arguments.stream().skip(1).forEach(argument -> texts.add(Coercions.text(argument.evaluate(focus))));
                allowance.expectCharacters(
                        texts.stream().mapToLong(String::length).sum());
                yield allowance.made(String.join("", texts));
            }
            default ->
                search(Coercions.text(first), Coercions.text(arguments.get(1).evaluate(focus)), allowance);
        };
    }

    private Object search(String text, String part, Allowance allowance) {
        int shorter = Math.min(text.length(), part.length());
        if (this == STARTS_WITH) {
            allowance.spendOnCharacters(shorter);
            return text.startsWith(part);
        }
        allowance.expectCharacters(Math.max(2L * shorter, text.length()));
        int at = new TextSearch(part).in(text, 0);
        allowance.spendOnCharacters((at < 0 ? text.length() : at) + (long) shorter);
        return switch (this) {
            case CONTAINS -> at >= 0;
            case SUBSTRING_BEFORE -> at < 0 ? "" : allowance.made(text.substring(0, at));
            default -> at < 0 ? "" : allowance.made(text.substring(at + part.length()));
        };
    }

    private static String ofFirstNode(Object set, Function<Node, String> part) {
        List<Node> nodes = ((Term.NodeSet) set).nodes();
        return nodes.isEmpty() ? "" : part.apply(nodes.get(0));
    }

    /** The position of the element that encloses the node, counted anew inside each of {@code groups}. Empty if none does. */
    private static Object positionIn(List<Node> elements, List<Node> groups, Node node) {
        int index = enclosing(elements, node);
        int group = enclosing(groups, node);
        if (index < 0 || group < 0) {
            return "";
        }
        int first = Collections.binarySearch(elements, groups.get(group), Node.IN_DOCUMENT_ORDER);
        return (double) (index + 1 - (first < 0 ? -first - 1 : first));
    }

    private static int enclosing(List<Node> elements, Node node) {
        for (Node above = node; above != null; above = above.parent()) {
            node.allowance().spend(2);
            int index = Collections.binarySearch(elements, above, Node.IN_DOCUMENT_ORDER);
            if (index >= 0) {
                return index;
            }
        }
        return -1;
    }
}
