package dev.xshred.engine.plan;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.finding.UnreadPath;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SafeParser;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the checks that come before mapping on a parsed document, and then fills the tables. Thread-safe. */
public final class Plan {

    /** Whether a contract is the one for a document. */
    public enum Match {
        OTHER_ROOT,
        /** Its {@code when} does not hold. */
        DECLINES,
        TAKES
    }

    private static final int MOST_UNREAD_NAMED = 20;

    private final Contract contract;
    private final Set<String> sourceColumns;
    private final Set<String> sourceColumnsOfWhen;
    private final Limits limits;
    private final SafeParser parser;
    private final TablePlan root;

    public Plan(Contract contract, Set<String> sourceColumns, Limits limits) {
        this.contract = contract;
        this.sourceColumns = sourceColumns;
        this.sourceColumnsOfWhen =
                contract.when() == null ? Set.of() : contract.when().sourceColumns();
        this.limits = limits;
        this.parser = new SafeParser(limits);
        this.root = new TablePlan(contract, contract.tables().get(0));
    }

    /** @param tree the document node, with all that the contract needs */
    public RowSet run(Document document, Node tree) {
        return run(document, tree, null);
    }

    /** @param trace records where each row came from */
    public RowSet run(Document document, Node tree, @Nullable Trace trace) {
        return run(document, tree, trace, true);
    }

    /** The {@link RowSet#key} that {@link #run} gives, for the cost of the root row alone. */
    public @Nullable String key(Document document, Node tree) {
        return run(document, tree, null, false).key();
    }

    private RowSet run(Document document, Node tree, @Nullable Trace trace, boolean whole) {
        Run run = new Run(document, contract.tables().size(), limits, tree.allowance(), trace);
        String key = null;
        List<UnreadPath> unread = List.of();
        try {
            Node element = rootElement(tree, run);
            if (element != null && isTaken(element, run)) {
                unread = tree.unread();
                validate(document, tree, run);
                refuse(unread, run);
                Frame row = root.soleRow(element, run);
                key = documentKey(row, run);
                if (whole) {
                    contract.required().forEach(path -> require(path, row, run));
                    root.finishSole(row, run);
                }
            }
        } catch (PastLimit past) {
            run.stopped(past);
        }
        if (trace != null) {
            // The trace's user evaluates the paths again. Clear the cache, so that they really read the document.
            tree.renewAllowance();
        }
        return run.result(key, unread);
    }

    /** An empty key would make every document that has one a version of the same document. */
    private @Nullable String documentKey(Frame row, Run run) {
        RowKey key = root.keyOf(row);
        if (key != null && key.isBlank()) {
            String column = contract.layout().root().key().get(0);
            run.fault(new Finding(
                    FindingCode.REQUIRED,
                    root.name(),
                    column,
                    row.node.location(),
                    "the document's key is empty",
                    null));
            return null;
        }
        return key == null ? null : key.spelling();
    }

    private List<Node> rootElements(Node tree, Run run) {
        return contract.root().select(tree, new Frame(run, null, root, tree, 1));
    }

    private @Nullable Node rootElement(Node tree, Run run) {
        List<Node> found = rootElements(tree, run);
        if (found.size() == 1) {
            return found.get(0);
        }
        Node top = Objects.requireNonNull(topElement(tree));
        String actual = top.localName() + (top.namespace().isEmpty() ? "" : " in the namespace " + top.namespace());
        String message = found.isEmpty()
                ? "the contract reads " + contract.root().text() + ", and the document has another root"
                : contract.root().text() + " finds " + found.size() + " elements, and a document has one root row";
        run.fault(new Finding(
                FindingCode.WRONG_ROOT, null, null, top.location(), message, found.isEmpty() ? actual : null));
        return null;
    }

    private static @Nullable Node topElement(Node tree) {
        Node node = tree.firstChild();
        while (node != null && node.kind() != Node.Kind.ELEMENT) {
            node = node.next();
        }
        return node;
    }

    /** If matching itself fails, the contract takes the document, so that {@link #run} rejects it with the reason. */
    public Match match(Document document, Node tree) {
        Run run = new Run(document, 0, limits, tree.allowance(), null);
        try {
            List<Node> found = rootElements(tree, run);
            if (found.size() != 1) {
                return found.isEmpty() ? Match.OTHER_ROOT : Match.TAKES;
            }
            return declines(found.get(0), run) ? Match.DECLINES : Match.TAKES;
        } catch (PastLimit past) {
            return Match.TAKES;
        }
    }

    private boolean isTaken(Node element, Run run) {
        if (declines(element, run)) {
            run.fault(new Finding(
                    FindingCode.NO_CONTRACT,
                    null,
                    null,
                    element.location(),
                    "the contract's \"when\" does not hold",
                    null));
            return false;
        }
        sourceColumns.forEach(column -> requireSource(column, run));
        return true;
    }

    private boolean declines(Node element, Run run) {
        Expression when = contract.when();
        // A missing source column is an error, not a reason to try the next contract.
        if (when == null || !sourceColumnsOfWhen.stream().allMatch(run::hasSource)) {
            return false;
        }
        try {
            return !Boolean.TRUE.equals(new Frame(run, null, root, element, 1).test(when)) && !run.hasFaults();
        } catch (InvalidValue fault) {
            run.fault(fault, null, element);
            return false;
        }
    }

    private static void requireSource(String column, Run run) {
        if (!run.hasSource(column)) {
            run.fault(Finding.of(
                    FindingCode.MISSING_SOURCE_COLUMN,
                    "the contract reads $source." + column + ", which the source does not give"));
        }
    }

    private void validate(Document document, Node tree, Run run) {
        if (contract.schema() != null && document.xml() != null) {
            long mark = run.allowance.mark();
            // The XSD describes the document, not what a stylesheet makes of it.
            Xml xml = contract.stylesheet() == null
                    ? tree.parsed()
                    : contract.decoding().apply(document.xml(), limits);
            contract.schema().validate(xml, parser, run.allowance, run::fault);
            run.allowance.release(mark);
        }
    }

    private void refuse(List<UnreadPath> unread, Run run) {
        if (contract.rejectsUnread()) {
            unread.stream()
                    .filter(path -> !path.isIgnored())
                    .limit(MOST_UNREAD_NAMED)
                    .forEach(path -> run.fault(new Finding(
                            FindingCode.UNREAD,
                            null,
                            null,
                            path.path(),
                            "the contract neither reads nor ignores it",
                            null)));
        }
    }

    private static void require(Path path, Frame row, Run run) {
        if (path.select(row.node, row).isEmpty()) {
            String message = "the contract requires " + path.text() + ", and the document has none";
            run.fault(new Finding(FindingCode.REQUIRED, null, null, path.location(row.node, row), message, null));
        }
    }
}
