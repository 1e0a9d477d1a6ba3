package dev.xshred.database.dialect;

import dev.xshred.database.dialect.TableOperations.Merge;
import dev.xshred.database.dialect.TableOperations.Share;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Stages documents, and spells the statements that bring the tables to them. It serves one operation. */
final class Staging {
    private final Stages stages;
    private final TargetTables tables;
    private final Ids ids;

    /** Of the tables that have staged rows, in load order. */
    private final Map<TargetTable, Stage> filled = new LinkedHashMap<>();

    Staging(Stages stages, TargetTables tables) {
        this.stages = stages;
        this.tables = tables;
        this.ids = new Ids(stages.database(), tables);
    }

    /** @param trials one, unless the stages are those of trials */
    void fill(List<Share> trials, BiPredicate<TargetTable, Row> exists) throws SQLException {
        for (TargetTable root : tables.roots()) {
            // All at once first, so that each trial finds its ids known.
            ids.storedKeys(root, flat(trials, trial -> trial.scope().get(root.index())));
            List<List<Row>> scopes = new ArrayList<>();
            for (Share trial : trials) {
                scopes.add(ids.storedKeys(root, trial.scope().get(root.index())).stream()
                        .filter(Objects::nonNull)
                        .toList());
            }
            stages.fill(TableSql.scope(root), root.bound().key(), root.bound().key(), scopes);
        }
        List<Map<RowName, Integer>> numbers = trials.stream()
                .<Map<RowName, Integer>>map(trial -> new HashMap<>())
                .toList();
        for (TargetTable table : tables.inLoadOrder()) {
            List<Row> all = flat(trials, trial -> trial.rows().get(table.index()));
            if (!all.isEmpty()) {
                fill(table, trials, ids.stored(table, all, Table::isShared), numbers, exists);
            }
        }
    }

    private record RowName(TargetTable table, String key) {}

    private void fill(
            TargetTable table,
            List<Share> trials,
            List<Row> stored,
            List<Map<RowName, Integer>> numbers,
            BiPredicate<TargetTable, Row> exists)
            throws SQLException {
        Stage stage = new Stage(stages, tables, table, true);
        List<List<Row>> staged = new ArrayList<>();
        int number = 0;
        for (Share trial : trials) {
            Map<RowName, Integer> numbered = numbers.get(staged.size());
            List<Row> rows = new ArrayList<>();
            // An enclosing row comes before those inside it.
            for (Row row : trial.rows().get(table.index())) {
                if (stage.isNumbered()) {
                    numbered.put(new RowName(table, table.spellKey(row)), number);
                }
                rows.add(stage.staged(
                        stored.get(number),
                        table.keyIsFree() && !exists.test(table, row),
                        table.hasVaryingDefault() && trial.renewed().test(table, row),
                        number,
                        (target, key) -> Objects.requireNonNull(numbered.get(new RowName(target, key)))));
                number++;
            }
            staged.add(rows);
        }
        stage.fill(staged);
        if (stage.isNumbered()) {
            stage.forgetIds();
        }
        filled.put(table, stage);
    }

    private static List<Row> flat(List<Share> trials, Function<Share, List<Row>> part) {
        return trials.size() == 1
                ? part.apply(trials.get(0))
                : trials.stream().flatMap(trial -> part.apply(trial).stream()).toList();
    }

    List<String> merge(List<Merge> steps) {
        List<String> batch = new ArrayList<>();
        filled.values().forEach(stage -> batch.addAll(stage.noteIds()));
        for (Merge step : steps) {
            Stage stage = filled.get(step.table());
            TableSql sql = new TableSql(stages.database(), step.table());
            if (step instanceof Merge.DeleteMissing delete) {
                batch.addAll(sql.deleteGone(stages, stage, delete.unlessParentOf()));
            } else if (stage != null) {
                batch.addAll(step instanceof Merge.UpdateChanged ? sql.updateChanged(stage) : sql.insertMissing(stage));
            }
        }
        return batch;
    }

    /** For rows of which the tables have none. */
    List<String> insert() {
        List<String> batch = new ArrayList<>();
        filled.forEach((table, stage) -> batch.addAll(new TableSql(stages.database(), table).insertAll(stage)));
        return batch;
    }

    /** A query that finds a row if any document is in scope. */
    String anyInScope() {
        return tables.roots().stream()
                .map(root -> "SELECT 1 FROM " + stages.rows(TableSql.scope(root)) + " xshred_known")
                .collect(Collectors.joining(" UNION ALL "));
    }
}
