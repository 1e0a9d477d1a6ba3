package dev.xshred.pipeline.inspect;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.authoring.explain.Mends;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.ledger.Sighting;
import dev.xshred.database.ledger.Sightings;
import dev.xshred.database.stored.Drift;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.definition.PipelineTarget;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code xshred drift} found, and its JSON.
 *
 * @param unread the newest first
 */
public record DriftReview(List<Unread> unread, List<Stopped> stopped) {
    /**
     * The significance level for reporting a column as stopped. It is looser where a new path could be the column's new
     * name.
     */
    private static final double BY_LUCK_BESIDE_A_NEW_PATH = 0.05;

    /**
     * @param key of one document that has it
     * @param contract the contract that the suggested lines belong in
     * @param map the line of a new column; null for a path that stands for many
     */
    public record Unread(
            String path,
            long documents,
            Instant firstSeen,
            Instant lastSeen,
            @Nullable String key,
            String contract,
            List<Renaming> renamings,
            @Nullable String map,
            String ignore) {}

    /** A suggested edit that makes a column or table also read the path, in case the path is its new name. */
    public record Renaming(String of, String line) {}

    /**
     * @param name a table, or {@code table.column}
     * @param filled how many documents filled it, of so many {@code before} it stopped
     * @param emptySince how many have come since
     */
    public record Stopped(String name, long filled, long before, long emptySince, Instant lastFilled) {}

    public static DriftReview of(PipelineTarget target) {
        try (Transactions transactions = new Transactions(target.connection(), target.patience())) {
            StoredLedger ledger = new StoredLedger(transactions, target.settings());
            DriftReview review = of(ledger.drift(target.requiredContract()), target.requiredContract());
            if (review.isEmpty()) {
                ledger.requirePipeline();
            }
            return review;
        }
    }

    public static DriftReview of(Drift drift, ContractSet contract) {
        Map<Contract, Mends> mends = new LinkedHashMap<>();
        contract.members().forEach(member -> mends.put(member, new Mends(member)));
        Set<Drift.Silence> stopped = new HashSet<>(drift.stopped());
        List<Unread> unread = new ArrayList<>();
        for (Sighting seen : drift.unread()) {
            String path = seen.subject().name();
            var owner = mends.entrySet().stream()
                    .filter(member -> member.getValue().reaches(path))
                    .findFirst()
                    .orElse(mends.entrySet().iterator().next());
            List<Renaming> renamings = new ArrayList<>();
            for (Drift.Silence silence : drift.silent()) {
                if (mayReplace(seen, silence.counts())) {
                    owner.getValue()
                            .renaming(path, silence.table(), silence.column())
                            .ifPresent(edit -> {
                                renamings.add(
                                        new Renaming(silence.counts().subject().name(), edit.toString()));
                                stopped.add(silence);
                            });
                }
            }
            unread.add(new Unread(
                    path,
                    seen.documents(),
                    seen.firstSeen(),
                    seen.lastSeen(),
                    seen.sourceKey(),
                    owner.getKey().name(),
                    renamings,
                    owner.getValue().addition(path).map(Edit::toString).orElse(null),
                    "add \"" + path + "\" to \"ignore\""));
        }
        return new DriftReview(
                unread,
                drift.silent().stream()
                        .filter(stopped::contains)
                        .map(Drift.Silence::counts)
                        .map(counts -> new Stopped(
                                counts.subject().name(),
                                counts.documents(),
                                counts.documents() + counts.missed(),
                                counts.missedSince(),
                                counts.lastSeen()))
                        .toList());
    }

    /** A path that was there long before the column stopped filling is not its new name. */
    private static boolean mayReplace(Sighting path, Sighting column) {
        return path.documents() <= column.missedSince() + Math.min(column.missedSince(), column.documents() / 2)
                && column.isSilenceRarerThan(BY_LUCK_BESIDE_A_NEW_PATH);
    }

    /** Starts the counts afresh. */
    public static void clear(PipelineTarget target) {
        try (Transactions transactions = new Transactions(target.connection(), target.patience())) {
            StoredLedger ledger = new StoredLedger(transactions, target.settings());
            ledger.requirePipeline();
            ledger.inquire((database, schema) -> {
                new Sightings(database, schema, ledger.pipeline()).clear();
                return schema;
            });
        }
    }

    @JsonIgnore
    public boolean isEmpty() {
        return unread.isEmpty() && stopped.isEmpty();
    }
}
