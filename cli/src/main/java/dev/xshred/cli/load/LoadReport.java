package dev.xshred.cli.load;

import static dev.xshred.authoring.Counts.count;

import dev.xshred.cli.terminal.Lines;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Reason;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.pipeline.load.LoadPlan;
import dev.xshred.pipeline.load.Summary;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Prints the settings of a load, or what it did. */
record LoadReport(PrintWriter out, boolean json) {
    void summary(Summary summary) {
        if (json) {
            out.println(JsonMapper.shared().writeValueAsString(summary));
            return;
        }
        Marks.Mark mark = summary.mark();
        out.printf(
                Locale.ROOT,
                "%s in %.1f s (%,.0f a second): %,d loaded as %,d rows, %,d skipped, %,d rejected%n",
                count(summary.documents(), "document"),
                summary.seconds(),
                summary.documents() / Math.max(summary.seconds(), 0.001),
                summary.loaded(),
                summary.rows(),
                summary.skipped(),
                summary.rejected());
        for (Reason reason : summary.reasons()) {
            String place = reason.table() == null
                    ? ""
                    : " in " + reason.table() + (reason.column() == null ? "" : "." + reason.column());
            out.printf(Locale.ROOT, "%,9d  %s%s%n", reason.documents(), reason.code(), place);
        }
        if (summary.rejected() > 0) {
            out.println("xshred rejects shows the rejected documents.");
        }
        if (summary.withFindings() > 0) {
            out.println(Lines.withFindings(summary.withFindings()));
        }
        if (!summary.complete()) {
            out.println("The limit left rows unloaded. Run it again for the next.");
        }
        if (mark != null) {
            out.println("The source's high-water mark is " + (mark.version() == null ? "its start" : mark.version())
                    + ". xshred deploy --from-mark starts the sync there.");
        }
    }

    void settings(LoadPlan plan) {
        Map<String, Object> settings = describe(plan);
        if (json) {
            out.println(JsonMapper.shared().writeValueAsString(settings));
            return;
        }
        settings.forEach((name, value) -> out.printf(
                "%-22s %s%n",
                name,
                value instanceof List<?> items
                        ? String.join(", ", items.stream().map(String::valueOf).toList())
                        : value));
    }

    /** Each under its flag's name. Of a password there is only whether one is given. */
    private static Map<String, Object> describe(LoadPlan plan) {
        ContractSet contract = plan.contract();
        Limits limits = plan.limits();
        LoadPlan.Into target = plan.target();
        LoadPlan.Effort work = plan.work();
        Map<String, Object> shown = new LinkedHashMap<>();
        shown.put("contract", contract.name() + " (" + contract.fingerprint() + ")");
        if (plan.from() instanceof LoadPlan.FromFiles from) {
            shown.put("files", from.files().describe());
            Optional.ofNullable(from.files().splitting()).ifPresent(splitting -> {
                shown.put("split", splitting.records().toString());
                putIfGiven(shown, "carry", splitting.carries().isEmpty() ? null : splitting.carries());
            });
        } else {
            describe((LoadPlan.FromTable) plan.from(), shown);
        }
        describe(target.connection(), "target", "", shown);
        TargetSettings settings = target.settings();
        shown.put("target-schema", Objects.requireNonNullElse(settings.schema(), "the login's"));
        shown.put("ledger-schema", Objects.requireNonNullElse(TargetPlan.ledgerSchemaOf(settings), "the login's"));
        shown.put("pipeline", settings.pipeline());
        shown.put("deletes", settings.deletes().name().toLowerCase(Locale.ROOT));
        shown.put("existing-rows", settings.existingRows().name().toLowerCase(Locale.ROOT));
        shown.put("create", settings.autoCreate());
        shown.put("evolve", settings.autoEvolve());
        shown.put("processing-log", target.fillsLog());
        shown.put("retry-timeout", target.patience().toSeconds());
        shown.put("reload", work.reloads());
        shown.put("workers", work.capacity().workers());
        shown.put("batch-size", work.batchSize());
        shown.put("memory", work.capacity().memoryBytes() >> 20);
        shown.put("max-document-bytes", limits.documentBytes());
        shown.put("max-depth", limits.depth());
        shown.put("max-rows", limits.rows());
        shown.put("max-entity-expansions", limits.entityExpansions());
        return shown;
    }

    private static void describe(LoadPlan.FromTable table, Map<String, Object> shown) {
        SourceSpec spec = table.spec();
        SourceSpec.Selection selection = spec.selection();
        describe(table.connection(), "source", "source-", shown);
        shown.put(spec.relation().setting(), spec.relation().text());
        shown.put("key-column", spec.keyColumns());
        shown.put("xml-column", spec.xmlColumn());
        putIfGiven(shown, "key-from", selection.keyFrom());
        putIfGiven(shown, "key-to", selection.keyTo());
        shown.put("limit", selection.limit() == Long.MAX_VALUE ? 0 : selection.limit());
        if (selection.shares() > 1) {
            shown.put("shards", selection.shares());
            shown.put("shard", selection.share());
        }
        shown.put("query-timeout", spec.bounds().timeout().toSeconds());
        if (table.versioning() != null) {
            shown.put("mode", table.versioning().mode().toString());
            putIfGiven(shown, "version-column", table.versioning().column());
            putIfGiven(shown, "version-zone", table.versioning().zone());
        }
    }

    private static void describe(ConnectionSettings connection, String name, String prefix, Map<String, Object> shown) {
        shown.put(name, connection.maskedUrl());
        putIfGiven(shown, prefix + "user", connection.user());
        shown.put(prefix + "password", connection.password() == null ? "not given" : "given");
    }

    private static void putIfGiven(Map<String, Object> shown, String name, @Nullable Object value) {
        if (value != null) {
            shown.put(name, value.toString());
        }
    }
}
