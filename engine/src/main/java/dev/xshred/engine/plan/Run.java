package dev.xshred.engine.plan;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.finding.UnreadPath;
import dev.xshred.engine.layout.Sharing;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowFootprint;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.rows.StoredValues;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.math.BigDecimal;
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

/** The rows, findings and counts collected so far for one document. */
final class Run {
    /** Keeps a document that is wrong in every row from filling the memory and the ledger. */
    private static final int MOST_FAULTS = 1_000;

    /** How much a value other than text counts towards {@link Limits#valueCharacters}. */
    private static final int CHARACTERS_PER_SCALAR = 8;

    private static final int FEW_CELLS = 2_000;
    private static final int FEW_CHARACTERS = 2_000;
    private static final int MOST_BYTES_PER_CELL = 88;

    final Document document;
    final @Nullable Trace trace;
    final Allowance allowance;
    private final Limits limits;
    private final RowFootprint footprint = new RowFootprint();
    private final @Nullable Row[] lastMade;
    private final List<List<Row>> tables;
    private final Set<Finding> faults = new LinkedHashSet<>();
    private final List<Finding> changes = new ArrayList<>();
    private final Map<String, long[]> skipped = new LinkedHashMap<>();
    private final Map<TablePlan, Set<RowKey>> keys = new HashMap<>();

    /** For each shared table, the index of the row that has each key. */
    private final Map<Integer, Map<RowKey, Integer>> sharedRows = new HashMap<>();

    private int rows;
    private long cells;
    private long characters;

    Run(Document document, int tableCount, Limits limits, Allowance allowance, @Nullable Trace trace) {
        this.trace = trace;
        this.document = document;
        this.limits = limits;
        this.allowance = allowance;
        this.lastMade = new Row[tableCount];
        this.tables = new ArrayList<>(tableCount);
        for (int i = 0; i < tableCount; i++) {
            tables.add(new ArrayList<>());
        }
    }

    /** Call as soon as a row is made, so that the limits hold before more memory is spent. */
    void made(int table, Frame frame) {
        if (++rows > limits.rows()) {
            throw new PastLimit("the document gives more rows than the limit of " + limits.rows());
        }
        cells += frame.values.length;
        if (cells <= FEW_CELLS && frame.characters < FEW_CHARACTERS) {
            // Most documents end here, and for so little a rough figure is enough.
            allowance.keep(
                    frame.bytes(footprint) + (long) MOST_BYTES_PER_CELL * frame.values.length + 2 * frame.characters);
            return;
        }
        Row row = new Row(frame.values);
        allowance.keep(footprint.add(row, lastMade[table]) + frame.bytes(footprint));
        lastMade[table] = row;
    }

    /** A dropped row takes no memory, unless a trace holds on to it. */
    void dropped(Frame frame) {
        if (trace != null) {
            allowance.keep(footprint.add(new Row(frame.values), null) + frame.bytes(footprint));
        }
    }

    /** For rows that were made and then left out. */
    void uncount(int count) {
        rows -= count;
    }

    /** For a list that a row holds on to. */
    void hold(List<Node> nodes) {
        if (nodes instanceof SharedNodes shared && footprint.isNew(shared)) {
            allowance.keep(shared.bytes());
        }
    }

    void add(int table, Frame frame) {
        countCharacters(frame.characters);
        tables.get(table).add(new Row(frame.values));
    }

    /** Keeps one row for each key. Where two nodes give it other values, the table's {@code on_change} decides. */
    void addShared(int index, Table table, @Nullable RowKey key, Frame frame) {
        if (key == null) {
            return;
        }
        for (int i = 0; !frame.saysMoreThanKey && i < frame.values.length; i++) {
            // The node gave only the key. Clear defaults, which would look like document values and overwrite stored
            // ones.
            frame.values[i] = table.key().contains(table.columns().get(i).name()) ? frame.values[i] : null;
        }
        List<Row> kept = tables.get(index);
        Integer place =
                sharedRows.computeIfAbsent(index, unused -> new HashMap<>()).putIfAbsent(key, kept.size());
        if (place == null) {
            allowance.keep(key.bytes());
            add(index, frame);
            return;
        }
        Row row = new Row(frame.values);
        Row earlier = kept.get(place);
        if (row.equals(earlier) || StoredValues.isBare(table, row)) {
            return;
        }
        Sharing sharing = Objects.requireNonNull(table.sharing());
        if (sharing.updates() || StoredValues.isBare(table, earlier)) {
            countCharacters(frame.characters);
            kept.set(place, row);
            return;
        }
        Finding finding = new Finding(
                FindingCode.SHARED_ROW_DIFFERS,
                table.name(),
                null,
                frame.node.location(),
                "an earlier node of the document has the same " + String.join(", ", table.key()) + " and other values",
                key.spelling());
        if (sharing.onChange() == Sharing.OnChange.KEEP) {
            changed(finding);
        } else {
            fault(finding);
        }
    }

    /** About what a value takes on its way to the database. */
    static int length(@Nullable Object value) {
        return value instanceof String text ? text.length() : value == null ? 0 : lengthOfOther(value);
    }

    private static int lengthOfOther(Object value) {
        if (value instanceof BigDecimal number) {
            return Math.max(CHARACTERS_PER_SCALAR, Math.max(number.precision(), number.scale()));
        }
        return value instanceof byte[] bytes ? bytes.length : CHARACTERS_PER_SCALAR;
    }

    private void countCharacters(long count) {
        characters += count;
        if (characters > limits.valueCharacters()) {
            throw new PastLimit("the document's rows and findings hold more than the limit of "
                    + limits.valueCharacters() + " characters, which max.document.bytes and max.rows raise");
        }
    }

    private void count(Finding finding) {
        countCharacters((long) length(finding.path()) + length(finding.message()) + length(finding.value()));
        allowance.keep(footprint.add(finding));
    }

    /** False if the table has a row with that key already. */
    boolean claim(TablePlan table, RowKey key) {
        allowance.keep(key.bytes());
        return keys.computeIfAbsent(table, unused -> new HashSet<>()).add(key);
    }

    void fault(Finding finding) {
        if (faults.size() == MOST_FAULTS) {
            throw new PastLimit("the document has more errors than the " + MOST_FAULTS + " listed");
        }
        if (!faults.contains(finding)) {
            count(finding);
            faults.add(finding);
        }
    }

    boolean hasFaults() {
        return !faults.isEmpty();
    }

    void stopped(PastLimit past) {
        faults.add(past.finding());
    }

    /** For an error outside a column: in a condition, or in the choosing of elements. */
    void fault(InvalidValue fault, @Nullable String table, Node node) {
        if (!fault.code().equals(Frame.CONSEQUENCE)) {
            String path = fault.path() != null ? fault.path() : node.location();
            fault(new Finding(fault.code(), table, null, path, fault.reason(), fault.value()));
        }
    }

    /** Notes a value that a lenient column changed. */
    void changed(Finding finding) {
        count(finding);
        changes.add(finding);
    }

    void skipped(String name, int count) {
        if (count > 0) {
            skipped.computeIfAbsent(name, first -> new long[1])[0] += count;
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

    RowSet result(@Nullable String key, List<UnreadPath> unread) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        skipped.forEach((name, count) -> counts.put(name, (int) Math.min(Integer.MAX_VALUE, count[0])));
        return faults.isEmpty()
                ? new RowSet.Accepted(
                        Objects.requireNonNull(key), tables, changes, Collections.unmodifiableMap(counts), unread)
                : new RowSet.Rejected(key, List.copyOf(faults), unread);
    }
}
