package dev.xshred.cli.load;

import dev.xshred.cli.Passwords;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Limits;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The settings in force for one load, from flags, the environment and the contract. */
record LoadPlan(Contract contract, Limits limits, From from, Target target, Work work) {

    sealed interface From {}

    record Files(List<String> paths, @Nullable String split) implements From {}

    /** @param versioning null if no mark is recorded */
    record Table(ConnectionSettings connection, SourceSpec spec, SourceSpec.@Nullable Versioning versioning)
            implements From {}

    record Target(ConnectionSettings connection, TargetSettings settings, Duration patience, boolean fillsLog) {}

    record Work(int workers, int batchSize, long memoryBytes, boolean reloads) {}

    /** Each under its flag's name. Of a password there is only whether one is given. */
    Map<String, Object> describe() {
        Map<String, Object> shown = new LinkedHashMap<>();
        shown.put("contract", contract.name() + " (" + contract.fingerprint() + ")");
        if (from instanceof Files files) {
            shown.put("files", files.paths());
            putIfGiven(shown, "split", files.split());
        } else {
            describe((Table) from, shown);
        }
        describe(target.connection(), "target", "", shown);
        TargetSettings settings = target.settings();
        shown.put("target-schema", Objects.requireNonNullElse(settings.schema(), "the login's"));
        shown.put("ledger-schema", Objects.requireNonNullElse(TargetPlan.ledgerSchemaOf(settings), "the login's"));
        shown.put("pipeline", settings.pipeline());
        shown.put("deletes", settings.deletes().name().toLowerCase(Locale.ROOT));
        shown.put("create", settings.autoCreate());
        shown.put("evolve", settings.autoEvolve());
        shown.put("processing-log", target.fillsLog());
        shown.put("retry-timeout", target.patience().toSeconds());
        shown.put("reload", work.reloads());
        shown.put("workers", work.workers());
        shown.put("batch-size", work.batchSize());
        shown.put("memory", work.memoryBytes() >> 20);
        shown.put("max-document-bytes", limits.documentBytes());
        shown.put("max-depth", limits.depth());
        shown.put("max-rows", limits.rows());
        shown.put("max-entity-expansions", limits.entityExpansions());
        return shown;
    }

    private static void describe(Table table, Map<String, Object> shown) {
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
        shown.put(name, Passwords.hide(connection.url()));
        putIfGiven(shown, prefix + "user", connection.user());
        shown.put(prefix + "password", connection.password() == null ? "not given" : "given");
    }

    private static void putIfGiven(Map<String, Object> shown, String name, @Nullable Object value) {
        if (value != null) {
            shown.put(name, value.toString());
        }
    }
}
