package dev.xshred.authoring.check;

import static dev.xshred.authoring.Counts.count;

import dev.xshred.authoring.check.TargetFindings.Discrepancy;
import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.authoring.report.Report;
import dev.xshred.authoring.report.Report.Section;
import dev.xshred.authoring.report.Report.Style;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.importer.Importer;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the results into a report. Document values enter it only through {@link #withValues}. */
final class Reporter {
    private static final String NO_LINE = "no single change to the contract accepts these";

    private final Contract contract;
    private final boolean showsValues;
    private final List<String> summary = new ArrayList<>();
    private final List<Section> sections = new ArrayList<>();
    private final Map<String, Long> rows = new HashMap<>();

    private long documents;
    private long accepted;

    Reporter(Contract contract, boolean showsValues) {
        this.contract = contract;
        this.showsValues = showsValues;
        List<Table> tables = contract.layout().tables();
        long columns =
                tables.stream().mapToLong(table -> table.columns().size()).sum();
        summary.add("The contract " + contract.name() + " is valid: " + count(tables.size(), "table") + ", "
                + count(columns, "column") + ".");
    }

    Report report() {
        return new Report(contract, summary, sections, rows, documents, accepted);
    }

    void target(TargetFindings found) {
        List<Discrepancy> mismatches = found.discrepancies().stream()
                .sorted(Comparator.comparing(mismatch -> !mismatch.isError()))
                .toList();
        long errors = mismatches.stream().filter(Discrepancy::isError).count();
        summary.add("The target gives " + count(errors, "error") + " and "
                + count(mismatches.size() - errors, "warning")
                + "."
                + (found.definitions() == 0
                        ? ""
                        : " It lacks " + count(found.definitions(), "definition") + ", which xshred ddl prints."));
        List<List<Object>> cells = new ArrayList<>();
        for (Discrepancy mismatch : mismatches) {
            cells.add(List.of(
                    mismatch.isError() ? "error" : "warning",
                    name(mismatch.table(), mismatch.column()),
                    mismatch.message()));
        }
        add(
                "Mismatches with the target",
                "An error keeps loading from starting. --adopt prints the contract with the target's types, ids and references.",
                Style.TABLE,
                List.of("Kind", "Where", "What"),
                cells);
        add(
                "Missing in the target",
                "The loader creates missing tables and columns, unless it is told not to or may not. Until they exist, documents are not tried against the target's keys and shared rows.",
                Style.TABLE,
                List.of("Table or column"),
                found.missing().stream().map(List::<Object>of).toList());
    }

    void documents(Survey survey, Remedies remedies) {
        documents = survey.documents;
        accepted = survey.accepted;
        summary.add(count(survey.documents, "document") + ": " + count(survey.accepted) + " accepted, "
                + count(survey.documents - survey.accepted) + " rejected.");
        if (survey.untraced > 0) {
            summary.add("The results for paths and for values left behind leave out "
                    + count(survey.untraced, "document") + ", too large to trace with this heap.");
        }
        if (survey.accepted < survey.documents
                && Importer.isStrictTranslation(ContractDraft.of(contract, null).json())) {
            summary.add(
                    "For a contract that loads what the Python extractor loaded, run xshred import --lenient on its file.");
        }
        rejections(survey, remedies);
        unmatched(survey.probes.unmatched());
        losses(survey.coverage);
        if (contract.stylesheet() != null) {
            summary.add(
                    "Paths and values are those of the stylesheet's output. What the stylesheet drops is not counted.");
        }
        changes(survey.changes);
        fill(survey);
    }

    private void rejections(Survey survey, Remedies remedies) {
        List<List<Object>> cells = new ArrayList<>();
        for (Causes.Cause cause : survey.rejections.all()) {
            List<Edit> edits = remedies.of(cause.key.subject());
            Remedies.Trial trial = remedies.trial(cause.key);
            String effect = "accepts " + trial.accepted() + " of " + count(trial.tried(), "document") + " tried"
                    + (trial.accepted() < trial.tried() ? "; the rest have other faults" : "");
            cells.add(withValues(
                    List.of(
                            title(cause) + ": " + count(cause.occurrences.documents, "document"),
                            cause.first.explanation()
                                    + (cause.first.path() == null ? "" : ", at " + cause.first.path()),
                            String.join(", ", cause.documents),
                            edits.isEmpty()
                                    ? noChange(cause.first)
                                    : edits.get(0).toString(),
                            edits.size() > 1 ? alternative(edits.get(1), edits.get(0)) : "",
                            edits.isEmpty() ? "" : edits.get(0).caution(),
                            edits.isEmpty() ? "" : effect),
                    String.join(" | ", cause.values)));
        }
        List<String> headings =
                withValues(List.of("Cause", "First", "In", "Change", "Or", "Caution", "Effect"), "Values");
        add("Rejections", "The effect is that of making every change below.", Style.ENTRIES, headings, cells);
    }

    private static String alternative(Edit edit, Edit first) {
        return edit
                + (edit.caution().isEmpty() || edit.caution().equals(first.caution())
                        ? ""
                        : " (" + edit.caution() + ")");
    }

    private static String noChange(Finding finding) {
        return switch (finding.code()) {
            case FindingCode.LIMIT -> "none in the contract; see the --max options";
            case FindingCode.MISSING_SOURCE_COLUMN ->
                "none; read the documents from their table with --source, or give the value with --carry";
            case FindingCode.SHARED_ROW_DIFFERS -> "set the shared table's \"on_change\" to keep or update";
            case FindingCode.UNKNOWN_CODE -> "add the rows to the shared table, or set its \"on_missing\" to insert";
            case FindingCode.REFUSED -> "none in the contract; the target's constraint decides";
            case FindingCode.EXISTING_ROWS -> "none in the contract; see --existing-rows";
            case FindingCode.DUPLICATE_KEY -> "none was found; if they are not copies, the key needs other columns";
            case FindingCode.REQUIRED ->
                finding.column() == null ? NO_LINE : "give the column a \"default\", or let it be null";
            default -> NO_LINE;
        };
    }

    private void unmatched(List<Probe> probes) {
        List<List<Object>> cells = new ArrayList<>();
        for (Probe probe : probes) {
            Probe.Miss miss = probe.miss();
            String mended = Objects.requireNonNullElse(miss.mended(), "");
            cells.add(List.of(name(probe.table, probe.use), probe.path.text(), mended, miss.nearest()));
        }
        cells.sort(Comparator.comparing(row -> row.get(2).equals("")));
        summary.add(probes.isEmpty() ? "Every mapping matches." : count(probes.size(), "mapping") + " never matched.");
        add(
                "Mappings that never match",
                "Each is a slip in the contract, or names something that these documents happen to lack.",
                Style.TABLE,
                List.of("Mapping", "Path", "Did you mean", "Nearest path that exists"),
                cells);
    }

    private void losses(Coverage coverage) {
        List<Coverage.Leftover> losses = coverage.losses();
        long left = losses.stream().mapToLong(Coverage.Leftover::values).sum();
        summary.add(
                left == 0
                        ? "Nothing is left behind."
                        : "Left behind: " + count(left) + " of " + count(left + coverage.kept(), "value") + ".");
        List<List<Object>> cells = new ArrayList<>();
        for (Coverage.Leftover loss : losses) {
            String extent = loss.documents() == 0
                    ? "outside the records; --carry NAME=PATH gives it to them as $source.NAME"
                    : loss.paths() > 0
                            ? "the whole subtree, " + loss.paths() + " paths"
                            : loss.kept() > 0 ? count(loss.kept()) + " more are kept" : "all";
            cells.add(withValues(
                    List.of(loss.documents(), loss.values(), loss.path(), extent),
                    Objects.requireNonNullElse(loss.example(), "")));
        }
        add(
                "Left behind",
                "Values that reach no row: nothing maps them, or a predicate, a choice or a policy passes them over.",
                Style.TABLE,
                withValues(List.of("Documents", "Values", "Path", "Extent"), "Example"),
                cells);
    }

    private void changes(Causes changes) {
        List<List<Object>> cells = new ArrayList<>();
        for (Causes.Cause cause : changes.all()) {
            cells.add(withValues(
                    List.of(cause.occurrences.documents, cause.occurrences.count, title(cause), cause.first.message()),
                    String.join(" | ", cause.values)));
        }
        add(
                "Changed by a policy",
                "Their documents are accepted, and the ledger records the originals.",
                Style.TABLE,
                withValues(List.of("Documents", "Values", "Cause", "First"), "Examples"),
                cells);
    }

    private void fill(Survey survey) {
        List<List<Object>> cells = new ArrayList<>();
        for (int i = 0; i < survey.rows.length; i++) {
            TableMapping mapping = contract.tables().get(i);
            Table table = mapping.table();
            rows.put(table.name(), survey.rows[i]);
            if (survey.rows[i] == 0) {
                cells.add(List.of(table.name(), "no rows", 0L, ""));
                continue;
            }
            for (int column = mapping.inherited(); column < table.columns().size(); column++) {
                Column its = table.columns().get(column);
                if (its.audit() != null) {
                    continue;
                }
                long filled = survey.filled[i][column];
                cells.add(List.of(
                        name(table.name(), its.name()),
                        its.refers() == null ? its.type().toString() : "id of " + its.refers(),
                        filled,
                        new Report.Share(filled, survey.rows[i])));
            }
        }
        add(
                "Columns filled",
                "The rows of accepted documents in which a column is not null.",
                Style.TABLE,
                List.of("Column", "Type", "Rows", "Share"),
                survey.accepted == 0 ? List.of() : cells);
    }

    private <T> List<T> withValues(List<T> cells, T values) {
        return showsValues ? Stream.concat(cells.stream(), Stream.of(values)).toList() : cells;
    }

    private void add(String title, String note, Style style, List<String> headings, List<List<Object>> cells) {
        if (!cells.isEmpty()) {
            sections.add(new Section(title, note, style, headings, cells));
        }
    }

    private static String title(Causes.Cause cause) {
        Finding first = cause.first;
        return first.code() + (first.table() == null ? "" : " in " + name(first.table(), first.column()));
    }

    private static String name(String table, @Nullable String column) {
        return column == null ? table : table.isEmpty() ? column : table + "." + column;
    }
}
