package dev.xshred.database.load;

import dev.xshred.database.decide.Batch;
import dev.xshred.database.decide.Decision;
import dev.xshred.database.decide.LedgerState;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.decide.SharedRules;
import dev.xshred.database.decide.SharedState;
import dev.xshred.database.decide.SharedWrites;
import dev.xshred.database.decide.TableState;
import dev.xshred.database.decide.WritePlan;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.engine.finding.Finding;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the state that a batch needs and decides it, until nothing that it has found out changes the decision. */
final class Planner {
    record Plan(WritePlan documents, SharedWrites shared) {}

    private final StateReader reader;
    private final Policy policy;
    private final List<Fitted> changes;
    private final Map<Incoming, Finding> refused;

    /** The places of the documents whose shared rows have been read, and of those whose keys have. */
    private final Set<Integer> admitted = new HashSet<>();

    private Set<Integer> lookedUp = Set.of();
    private @Nullable TableState tables;
    private SharedState shared = new SharedState(Map.of(), Map.of(), Map.of());

    /** @param refused why the database has refused some of the changes when it was asked before */
    Planner(StateReader reader, Policy policy, List<Fitted> changes, Map<Incoming, Finding> refused) {
        this.reader = reader;
        this.policy = policy;
        this.changes = new ArrayList<>(changes);
        this.refused = refused;
    }

    Plan plan() throws SQLException {
        LedgerState entries = reader.lockEntries(changes);
        while (true) {
            Batch batch = Batch.coalesce(changes, entries, policy);
            Map<Integer, Content.Rows> documents = batch.documents();
            if (revise(admit(documents))) {
                continue;
            }
            WritePlan plan = Decision.decide(batch, tables(documents, entries), policy, Entry.newRevision());
            if (revise(stillRefused(plan))) {
                continue;
            }
            SharedWrites writes = new SharedRules(policy.tables(), shared).plan(batch, plan.rows(), policy);
            if (!revise(writes.revised())) {
                return new Plan(plan, writes);
            }
        }
    }

    /** @return whether there was anything to revise */
    private boolean revise(Map<Integer, Content> revised) {
        revised.forEach(
                (arrival, content) -> changes.set(arrival, changes.get(arrival).with(content)));
        return !revised.isEmpty();
    }

    private Map<Integer, Content> admit(Map<Integer, Content.Rows> documents) throws SQLException {
        if (policy.tables().shared().isEmpty() || !admitted.addAll(documents.keySet())) {
            return Map.of();
        }
        shared = reader.readShared(documents.values());
        SharedRules rules = new SharedRules(policy.tables(), shared);
        Map<Integer, Content> revised = new HashMap<>();
        documents.forEach((arrival, document) -> {
            Content judged = rules.admit(document);
            if (!judged.equals(document)) {
                revised.put(arrival, judged);
                lookedUp = Set.of();
            }
        });
        return revised;
    }

    private TableState tables(Map<Integer, Content.Rows> documents, LedgerState entries) throws SQLException {
        if (tables == null || !lookedUp.containsAll(documents.keySet())) {
            Set<DocumentId> suspects = new HashSet<>();
            documents.forEach((arrival, document) -> {
                if (refused.containsKey(changes.get(arrival).incoming())) {
                    suspects.add(policy.document(document));
                }
            });
            tables = reader.readTables(List.copyOf(documents.values()), entries, suspects);
            lookedUp = documents.keySet();
        }
        return tables;
    }

    /**
     * A refusal holds only if the change would still be written. It may have lost a race with another writer, whom it
     * can now name, or have met rows that outlived their root.
     */
    private Map<Integer, Content> stillRefused(WritePlan plan) {
        Map<Integer, Content> guilty = new HashMap<>();
        for (WritePlan.DocumentChange change : plan.rows().documents()) {
            Finding reason = refused.get(changes.get(change.arrival()).incoming());
            if (reason != null) {
                guilty.put(change.arrival(), new Content.Rejected(List.of(reason)));
            }
        }
        return guilty;
    }
}
