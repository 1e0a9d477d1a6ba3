package dev.xshred.pipeline.migrate;

import dev.xshred.database.Side;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.Backlog;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Sought;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.database.migrate.Cleanup;
import dev.xshred.database.migrate.InPlace;
import dev.xshred.database.migrate.Leftovers;
import dev.xshred.database.migrate.Named;
import dev.xshred.database.migrate.Rebuild;
import dev.xshred.database.migrate.SameValues;
import dev.xshred.database.migrate.SchemaChange;
import dev.xshred.database.migrate.Script;
import dev.xshred.database.migrate.Situation;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.layout.Table;
import dev.xshred.pipeline.migrate.MigrationPlan.Way;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts a {@link MigrationPlan} together. It changes nothing. */
final class Planning {
    private final Undertaking work;
    private final Migration.Wishes wishes;
    private final List<MigrationPlan.Item> items = new ArrayList<>();
    private final List<Script> steps = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();
    private final List<String> leftovers = new ArrayList<>();
    private Way way = Way.NONE;

    private Planning(Undertaking work, Migration.Wishes wishes) {
        this.work = work;
        this.wishes = wishes;
    }

    /** @param deploys whether a sink is to be given the contract */
    static MigrationPlan of(Undertaking work, Standing standing, Migration.Wishes wishes, boolean deploys)
            throws InterruptedException {
        Planning plan =
                work.ledger().inquire((database, ledger) -> new Planning(work, wishes).ofTables(database, standing));
        boolean needsValues = plan.way == Way.REBUILD || (plan.way == Way.IN_PLACE && !SameValues.under(work.names()));
        if (plan.way == Way.REBUILD) {
            plan.findDeleted();
        }
        if (deploys) {
            plan.steps.add(new Script(Migration.DEPLOY, "new documents wait while the sink restarts", List.of()));
        }
        if (needsValues
                ? plan.way == Way.IN_PLACE
                : plan.way == Way.NONE
                        && work.ledger().outdated(work.names().to().fingerprint()) > 0) {
            plan.steps.add(
                    new Script(Migration.BACKFILL, "a document's next version waits for at most one batch", List.of()));
        }
        Trial trial = needsValues && wishes.sample() > 0 ? Trial.of(work, wishes.sample()) : null;
        if (trial != null && trial.loaded() > 0 && trial.tried() == 0) {
            plan.obstacles.add("the documents must be shredded again, and none of a sample was found in "
                    + work.originals().places());
        }
        if (trial != null && trial.rejected() > 0 && !wishes.acceptsRejections()) {
            plan.obstacles.add("the contract rejects documents that are loaded. Fix it, or give --accept-rejections");
        }
        return new MigrationPlan(
                work.ledger().pipeline(), plan.way, plan.items, plan.steps, trial, plan.obstacles, plan.leftovers);
    }

    private Planning ofTables(TargetConnection database, Standing standing) throws SQLException {
        Cleanup cleanup = standing.cleanup(database, work.target().settings());
        Script dropping = cleanup.script(Alterer.FIRST_PATIENCE);
        if (wishes.leftovers() != Leftovers.DROP) {
            leftovers.addAll(cleanup.names());
        } else if (!dropping.sql().isEmpty()) {
            steps.add(dropping);
        }
        if (standing.hasSwitched()) {
            return this;
        }
        Situation situation = new Situation(database, work.target().settings(), work.names());
        if (standing.rebuilds(situation)) {
            ofRebuild(situation, new Rebuild(situation, standing.leftovers(wishes)));
        } else {
            ofInPlace(situation, new InPlace(situation, wishes.leftovers()));
        }
        for (Table table : work.names().to().layout().tables()) {
            work.names()
                    .remapped(table)
                    .forEach(column -> items.add(new MigrationPlan.Item(
                            MigrationPlan.Item.REMAP,
                            table.name(),
                            column,
                            table.name() + "." + column + " is filled differently, so its values may change",
                            Way.IN_PLACE,
                            "nobody waits",
                            List.of())));
        }
        return this;
    }

    private void ofInPlace(Situation situation, InPlace inPlace) throws SQLException {
        way = Way.IN_PLACE;
        obstacles.addAll(inPlace.obstacles());
        for (SchemaChange change : situation.changes()) {
            Script script = inPlace.of(change);
            items.add(item(change, script.locks(), script.sql()));
        }
        steps.add(inPlace.script(Alterer.FIRST_PATIENCE));
    }

    private void ofRebuild(Situation situation, Rebuild rebuild) throws SQLException {
        way = Way.REBUILD;
        obstacles.addAll(rebuild.obstacles());
        situation.changes().forEach(change -> items.add(item(change, "see the swap", List.of())));
        Script creation = rebuild.creation(Alterer.FIRST_PATIENCE);
        Script completion = rebuild.completion();
        steps.addAll(creation.sql().isEmpty() ? List.of() : List.of(creation));
        steps.add(new Script(Rebuilding.FILL, "nobody waits", List.of()));
        steps.addAll(completion.sql().isEmpty() ? List.of() : List.of(completion));
        steps.add(rebuild.swap().guardedScript(Alterer.FIRST_PATIENCE, wishes.rollsBack()));
    }

    private static MigrationPlan.Item item(SchemaChange change, String locks, List<String> sql) {
        return new MigrationPlan.Item(
                change.kind().toString(),
                change.table(),
                change.column(),
                change.toString(),
                change.kind().needsRebuild() ? Way.REBUILD : Way.IN_PLACE,
                locks,
                sql);
    }

    /**
     * Finds kept rows that a rebuild would lose. A document deleted at the source survives only in the topic or the
     * side tables.
     */
    private void findDeleted() {
        Named gone = new Named();
        Rereading rereading = new Rereading(work, false);
        var records = work.records();
        StoredLedger aside = work.ledger()
                .on(Side.aside(work.ledger().pipeline(), work.names().to().fingerprint()));
        try (Spool deleted = work.list(Backlog::deletedWithRows)) {
            for (Iterator<String> rest = deleted.iterator(); rest.hasNext(); ) {
                List<Sought> page = Spool.take(rest, WriteQueue.Bounds.DEFAULT.batchSize()).stream()
                        .map(Sought::parse)
                        .toList();
                List<String> keys = page.stream().map(Sought::sourceKey).toList();
                Map<String, Entry> live = work.ledger().entries(keys);
                Map<String, Entry> mirrors = aside.entries(keys);
                for (Sought sought : page) {
                    Entry entry = live.get(sought.sourceKey());
                    if (entry != null
                            && !SideFill.holdsLastRows(mirrors.get(sought.sourceKey()), entry)
                            && Optional.ofNullable(sought.record())
                                    .flatMap(records)
                                    .filter(document -> rereading.gaveRows(entry, document))
                                    .isEmpty()) {
                        gone.add(sought.sourceKey());
                    }
                }
            }
        }
        if (gone.count() > 0) {
            obstacles.add(
                    "the kept rows of " + gone
                            + " would be lost: the source has deleted them, and no topic has them to shred again. xshred verify --repair --deletes apply removes such rows");
        }
    }
}
