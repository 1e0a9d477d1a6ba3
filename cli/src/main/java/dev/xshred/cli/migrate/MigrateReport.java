package dev.xshred.cli.migrate;

import static dev.xshred.authoring.Counts.count;

import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.ProgressLine;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.cli.terminal.TextTable;
import dev.xshred.database.migrate.Named;
import dev.xshred.database.migrate.Script;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.migrate.Migration;
import dev.xshred.pipeline.migrate.MigrationPlan;
import dev.xshred.pipeline.migrate.Trial;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.LongSupplier;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Prints a migration's plan and result on standard output, and its progress on standard error. */
final class MigrateReport implements Migration.Listener {
    private final Terminal terminal;
    private final PrintWriter out;
    private final boolean json;
    private String step = "";

    MigrateReport(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.out = terminal.out();
        this.json = json;
    }

    /** @param withSteps false where only the obstacles matter */
    void plan(MigrationPlan plan, boolean withSteps) {
        if (json) {
            out.println(JsonMapper.shared().writeValueAsString(plan));
            return;
        }
        changes(plan);
        for (int i = 0; withSteps && i < plan.steps().size(); i++) {
            Script script = plan.steps().get(i);
            out.println("\n-- Step " + (i + 1) + ". " + script.title() + ": " + script.locks() + ".");
            script.sql().forEach(sql -> out.println(sql + ";"));
        }
        if (!plan.obstacles().isEmpty()) {
            out.println("\nThe plan stops, and nothing was changed:");
            plan.obstacles().forEach(obstacle -> Lines.print(out, "  " + obstacle + "."));
        } else if (!plan.steps().isEmpty()) {
            out.println("\nNothing was changed. Add --apply to carry this out.");
        }
        leftovers(plan.leftovers());
    }

    void changes(MigrationPlan plan) {
        if (json) {
            return;
        }
        out.println("Pipeline " + plan.pipeline()
                + switch (plan.way()) {
                    case NONE -> " has this contract already.";
                    case IN_PLACE -> " changes in place.";
                    case REBUILD -> " gets new tables, which are filled beside those in use and then swapped.";
                });
        if (!plan.changes().isEmpty()) {
            TextTable table = new TextTable("change", "takes", "locks");
            plan.changes()
                    .forEach(item -> table.add(
                            item.description(),
                            item.way() == MigrationPlan.Way.REBUILD
                                    ? "a rebuild"
                                    : item.kind().equals(MigrationPlan.Item.REMAP) ? "a backfill" : "a statement",
                            item.locks()));
            table.print(out);
        }
        if (plan.trial() != null) {
            trial(plan.trial());
        }
    }

    private void trial(Trial trial) {
        Lines.print(
                out,
                "Tried " + count(trial.tried()) + " of " + count(trial.loaded(), "loaded document")
                        + ": the contract rejects "
                        + (trial.rejected() == 0
                                ? "none."
                                : count(trial.rejected()) + ", such as " + String.join(", ", trial.examples()) + "."));
        Lines.printReasons(out, trial.reasons());
    }

    /** @param differsFromFile whether the pipeline has another contract now than the command was given */
    void result(MigrationPlan plan, Migration.Result result, boolean differsFromFile) {
        if (json) {
            ObjectNode summary =
                    JsonMapper.shared().createObjectNode().putPOJO("plan", plan).put("backfilled", result.backfilled());
            summary.put("rejected", result.rejected().count())
                    .put("spared", result.spared().count())
                    .put("missing", result.missing().count());
            out.println(JsonMapper.shared()
                    .writeValueAsString(summary.putPOJO("leftovers", result.leftovers())
                            .put("awaitsDeployment", result.awaitsDeployment())));
            return;
        }
        out.println("Done."
                + (result.backfilled() == 0
                        ? ""
                        : " The backfill wrote " + count(result.backfilled(), "document") + "."));
        tell(result.rejected(), "Loaded before, and rejected now: %s. See xshred rejects.");
        tell(
                result.spared(),
                "Left as they were, since the contract would reject them: %s. Fix it, or run this again with --accept-rejections.");
        tell(
                result.missing(),
                "Left as they were, since their XML was not found: %s. Run this again with their source or files.");
        if (result.awaitsDeployment()) {
            out.println("The pipeline's sink needs this contract now. Run xshred deploy.");
        }
        if (differsFromFile) {
            out.println("The contract's file still has the newer contract. Put the former one back.");
        }
        leftovers(result.leftovers());
    }

    private void tell(Named documents, String sentence) {
        if (documents.count() > 0) {
            Lines.print(out, sentence.replace("%s", documents.toString()));
        }
    }

    private void leftovers(List<String> names) {
        if (!names.isEmpty()) {
            Lines.print(out, "These stay until xshred migrate --apply --drop: " + String.join(", ", names));
        }
    }

    /** A step that is retried is printed only once. */
    @Override
    public void step(String title) {
        if (!title.equals(step)) {
            terminal.err().println(title + "...");
        }
        step = title;
    }

    @Override
    public void note(String line) {
        terminal.err().println(line);
    }

    @Override
    public Migration.Progress follow(Inputs inputs, LongSupplier documents) {
        ProgressLine line = new ProgressLine(terminal, false);
        line.follow(inputs, documents);
        return line::close;
    }
}
