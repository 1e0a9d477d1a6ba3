package dev.xshred.engine.plan;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one document has given so far. */
final class Run {
    /** Keeps a document that is wrong in every row from filling the memory and the ledger. */
    private static final int MOST_FAULTS = 1_000;

    /** Ends the work on a document that is past a limit. */
    static final class Stopped extends RuntimeException {
        private Stopped() {
            super(null, null, false, false);
        }
    }

    final Document document;
    final @Nullable Trace trace;
    private final int mostRows;
    private final List<List<Row>> tables;
    private final Set<Finding> faults = new LinkedHashSet<>();
    private final List<Finding> changes = new ArrayList<>();
    private final Map<String, Integer> skipped = new LinkedHashMap<>();
    private final Map<TablePlan, Set<List<Object>>> keys = new HashMap<>();
    private int rows;

    Run(Document document, int tableCount, int mostRows, @Nullable Trace trace) {
        this.trace = trace;
        this.document = document;
        this.mostRows = mostRows;
        this.tables = new ArrayList<>(tableCount);
        for (int i = 0; i < tableCount; i++) {
            tables.add(new ArrayList<>());
        }
    }

    /** Call as soon as a row is made, so that the limit holds before memory is spent. */
    void countRows(int change) {
        rows += change;
        if (rows > mostRows) {
            stop("the document gives more rows than the limit of " + mostRows);
        }
    }

    void add(int table, Row row) {
        tables.get(table).add(row);
    }

    /** False if the table has a row with that key already. */
    boolean claim(TablePlan table, List<Object> key) {
        return keys.computeIfAbsent(table, unused -> new HashSet<>()).add(key);
    }

    void fault(Finding finding) {
        if (faults.size() == MOST_FAULTS) {
            stop("the document has more faults than the " + MOST_FAULTS + " listed");
        }
        faults.add(finding);
    }

    /** For a fault outside a column: in a condition, or in the choosing of elements. */
    void fault(InvalidValue fault, @Nullable String table, Node node) {
        if (!fault.code().equals(Frame.CONSEQUENCE)) {
            String path = fault.path() != null ? fault.path() : node.location();
            fault(new Finding(fault.code(), table, null, path, fault.reason(), fault.value()));
        }
    }

    /** Notes a value that a lenient column changed. */
    void changed(Finding finding) {
        changes.add(finding);
    }

    void skipped(String name, int count) {
        if (count > 0) {
            skipped.merge(name, count, Integer::sum);
        }
    }

    boolean hasSource(String column) {
        return document.source().containsKey(sourceName(column));
    }

    @Nullable
    String source(String column) {
        return document.source().get(sourceName(column));
    }

    /** Databases differ in the letter case that they give a column's name. */
    private String sourceName(String column) {
        return document.source().containsKey(column)
                ? column
                : document.source().keySet().stream()
                        .filter(column::equalsIgnoreCase)
                        .findFirst()
                        .orElse(column);
    }

    RowSet result(@Nullable String key) {
        return faults.isEmpty()
                ? new RowSet.Accepted(
                        Objects.requireNonNull(key), tables, changes, Collections.unmodifiableMap(skipped))
                : new RowSet.Rejected(key, List.copyOf(faults));
    }

    private void stop(String reason) {
        faults.add(Finding.of(FindingCode.LIMIT, reason));
        throw new Stopped();
    }
}
