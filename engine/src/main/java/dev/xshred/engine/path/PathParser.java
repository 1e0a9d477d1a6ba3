package dev.xshred.engine.path;

import dev.xshred.engine.path.Step.Axis;
import dev.xshred.engine.syntax.Depth;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.syntax.SyntaxError;
import dev.xshred.engine.value.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.xml.XMLConstants;
import org.jspecify.annotations.Nullable;

/** Parses one path by recursive descent. */
final class PathParser {
    private static final String SOURCE = "source.";
    private static final String FOLLOWING = "following-sibling";
    private static final String PRECEDING = "preceding-sibling";
    private static final String WITH_XSLT = ". The contract's \"xslt\" has all of XPath";
    private static final Set<String> ONLY_IN_XSLT = Set.of(
            "comment",
            "processing-instruction",
            "node",
            "id",
            "key",
            "lang",
            "generate-id",
            "tokenize",
            "distinct-values",
            "parse-xml");

    private static final Map<String, Set<String>> BUILT_IN_PREFIXES =
            Map.of("xml", Set.of(XMLConstants.XML_NS_URI), "xsi", Set.of(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI));
    private static final Map<String, PathFunction> FUNCTIONS =
            Arrays.stream(PathFunction.values()).collect(Collectors.toMap(PathFunction::spelling, each -> each));

    private final PathText in;
    private final PathNames names;
    private final Depth depth = new Depth();
    private int openPredicates;

    PathParser(String text, PathNames names) {
        this.in = new PathText(text);
        this.names = names;
    }

    Term parse() {
        Term term = operation(0);
        if (!in.atEnd()) {
            throw in.expected("the end of the path");
        }
        return term;
    }

    private Term operation(int precedence) {
        Term left = depth.nested(in.position(), this::negation);
        for (PathOperator operator = operator(precedence); operator != null; operator = operator(precedence)) {
            depth.chained(in.position());
            left = new Term.Operation(operator, left, operation(operator.precedence + 1));
        }
        return left;
    }

    private @Nullable PathOperator operator(int precedence) {
        int start = in.position();
        for (PathOperator operator : PathOperator.values()) {
            if (operator.precedence >= precedence && in.take(operator.symbol)) {
                if (operator.isArithmetic()) {
                    requirePredicate("arithmetic", start);
                }
                return operator;
            }
        }
        return null;
    }

    /**
     * XPath computes in doubles, which are inexact, so its arithmetic may filter nodes but never produce a stored
     * value.
     */
    private void requirePredicate(String what, int start) {
        if (openPredicates == 0) {
            throw new SyntaxError(what + " belongs in a predicate; compute values with \"expr\"", start);
        }
    }

    private Term negation() {
        int start = in.position();
        if (!in.take("-")) {
            return union();
        }
        requirePredicate("arithmetic", start);
        return new Term.Operation(PathOperator.MINUS, new Term.Literal(0.0), depth.nested(start, this::negation));
    }

    private Term union() {
        int start = in.position();
        Term first = path();
        if (!in.sees("|")) {
            return first;
        }
        List<Term.Selection> parts = new ArrayList<>(List.of(nodes(first, start)));
        while (in.take("|")) {
            int next = in.position();
            parts.add(nodes(path(), next));
        }
        return new Term.Union(List.copyOf(parts));
    }

    private Term path() {
        int start = in.position();
        if (in.sees("/")) {
            if (in.takeLoneSlash()) {
                return new Term.Top();
            }
            return steps(new Term.Top(), false);
        }
        Term primary = primary();
        if (primary == null) {
            return steps(new Term.Here(), true);
        }
        if (in.sees("[")) {
            primary = new Term.Filtered(nodes(primary, start), predicates());
        }
        return in.sees("/") ? steps(nodes(primary, start), false) : primary;
    }

    /** @param isRelative whether the first step has no slash before it */
    private Term steps(Term.Selection start, boolean isRelative) {
        Term.Selection path = start;
        List<Step> steps = new ArrayList<>();
        for (boolean first = isRelative; first || in.sees("/"); first = false) {
            if (!first && in.take("//")) {
                if (in.sees(".") || in.axisName() != null) {
                    throw in.expected("a name after //");
                }
                steps.add(Step.along(Axis.SELF_AND_DESCENDANTS));
            } else if (!first) {
                in.require("/");
            }
            String axis = in.axisName();
            if (FOLLOWING.equals(axis) || PRECEDING.equals(axis)) {
                in.name();
                in.require("::");
                path = Siblings.of(joined(path, steps), FOLLOWING.equals(axis), named(Axis.CHILD));
                steps = new ArrayList<>();
            } else {
                steps.add(step());
            }
        }
        return joined(path, steps);
    }

    private static Term.Selection joined(Term.Selection start, List<Step> steps) {
        Term.Selection path = start;
        List<Step> rest = new ArrayList<>();
        for (Step step : steps) {
            Siblings longer = rest.isEmpty() && path instanceof Siblings siblings ? siblings.then(step) : null;
            if (longer != null) {
                path = longer;
            } else if (!step.equals(Step.along(Axis.SELF))) {
                rest.add(step);
            }
        }
        return rest.isEmpty() ? path : new Term.Steps(path, List.copyOf(rest));
    }

    private Step step() {
        if ("self".equals(in.axisName())) {
            in.name();
            in.require("::");
            return named(Axis.SELF);
        }
        if (in.take("..")) {
            return new Step(Axis.PARENT, null, null, predicates());
        }
        if (in.take(".")) {
            return new Step(Axis.SELF, null, null, predicates());
        }
        if (in.take("@")) {
            return named(
                    names.attributeCase() == PathNames.AttributeCase.ANY ? Axis.ATTRIBUTE_IN_ANY_CASE : Axis.ATTRIBUTE);
        }
        if ("text".equals(in.calledName())) {
            in.name();
            in.require("(");
            in.require(")");
            return new Step(Axis.TEXT, null, null, predicates());
        }
        return named(Axis.CHILD);
    }

    private Step named(Axis axis) {
        int start = in.position();
        String name = in.take("*") ? null : in.name();
        if (in.sees("::")) {
            throw new SyntaxError(
                    "the axis " + name
                            + ":: is not supported; use /, //, .., @, self::, following-sibling:: or preceding-sibling::"
                            + WITH_XSLT,
                    start);
        }
        if (name != null && in.sees("(")) {
            throw new SyntaxError(
                    name + "() cannot be a step: a step names an element, an attribute or text()" + WITH_XSLT, start);
        }
        if (name == null || !in.take(":")) {
            return new Step(axis, name, null, predicates());
        }
        Set<String> uris = names.namespaces().getOrDefault(name, BUILT_IN_PREFIXES.get(name));
        if (uris == null) {
            throw new SyntaxError(
                    "the prefix " + name + " is not in \"namespaces\"; list it there, or leave it out to match any",
                    start);
        }
        return new Step(axis, in.take("*") ? null : in.name(), uris, predicates());
    }

    private List<Term> predicates() {
        List<Term> predicates = new ArrayList<>();
        while (in.take("[")) {
            openPredicates++;
            predicates.add(operation(0));
            openPredicates--;
            in.require("]");
        }
        return List.copyOf(predicates);
    }

    /** Null if a step comes next instead. */
    private @Nullable Term primary() {
        int start = in.position();
        if (in.take("(")) {
            Term inner = operation(0);
            in.require(")");
            return inner;
        }
        if (in.take("$")) {
            return variable(start);
        }
        if (in.sees("'") || in.sees("\"")) {
            return new Term.Literal(in.quoted());
        }
        if (Texts.isDigit(in.peek(0)) || (in.peek(0) == '.' && Texts.isDigit(in.peek(1)))) {
            double number = in.number();
            if (number != Math.rint(number) || number > Integer.MAX_VALUE) {
                requirePredicate("a fractional or very large number", start);
            }
            return new Term.Literal(number);
        }
        String called = in.calledName();
        return called == null || called.equals("text") ? null : call(in.name(), start);
    }

    private Term variable(int start) {
        String name = in.name();
        ChoiceName choice = names.choices().get(name);
        if (choice != null) {
            return new Term.Chosen(choice);
        }
        if (name.equals("key")) {
            return new Term.Key();
        }
        if (name.equals(SOURCE) && in.sees("'")) {
            return new Term.Source(in.quoted());
        }
        if (name.startsWith(SOURCE) && name.length() > SOURCE.length()) {
            return new Term.Source(name.substring(SOURCE.length()));
        }
        Set<String> known = new TreeSet<>(names.choices().keySet());
        known.addAll(List.of("key", SOURCE + "NAME"));
        throw new SyntaxError("$" + name + " is not a choice defined before it" + Nearest.hint(name, known), start);
    }

    private Term call(String name, int start) {
        if (name.equals("current")) {
            in.require("(");
            in.require(")");
            return openPredicates == 0 ? new Term.Here() : new Term.Chosen(ChoiceName.CURRENT);
        }
        if (ONLY_IN_XSLT.contains(name)) {
            throw new SyntaxError("a path cannot use " + name + "()" + WITH_XSLT, start);
        }
        PathFunction function = FUNCTIONS.get(name);
        if (function == null) {
            throw new SyntaxError("unknown function " + name + Nearest.hint(name, FUNCTIONS.keySet()), start);
        }
        if (function == PathFunction.LAST) {
            requirePredicate("last()", start);
        }
        in.require("(");
        List<Term> arguments = new ArrayList<>();
        if (!in.take(")")) {
            do {
                int at = in.position();
                Term argument = operation(0);
                arguments.add(function.reads == PathFunction.Reads.NODES ? nodes(argument, at) : argument);
            } while (in.take(","));
            in.require(")");
        }
        if (arguments.size() < function.least || arguments.size() > function.most) {
            throw new SyntaxError(name + "() does not take " + arguments.size() + " arguments", start);
        }
        return new Term.Call(
                function, arguments.isEmpty() && function.most > 0 ? List.of(new Term.Here()) : List.copyOf(arguments));
    }

    private static Term.Selection nodes(Term term, int start) {
        if (term instanceof Term.Selection selection) {
            return selection;
        }
        throw new SyntaxError("this gives a value where nodes are needed", start);
    }
}
