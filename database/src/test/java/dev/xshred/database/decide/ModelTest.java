package dev.xshred.database.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Drives the pure rules through random histories, in shuffled order, against a plain {@link Reference}. To run more,
 * give {@code -Dmodel.histories=1000000}; {@code -Dmodel.first} is the first seed.
 */
class ModelTest {
    private static final int FIRST = Integer.getInteger("model.first", 0);
    private static final int HISTORIES = Integer.getInteger("model.histories", 5_000);

    @Test
    void everyHistoryEndsAsTheReferenceSays() {
        for (int seed = FIRST; seed < FIRST + HISTORIES; seed++) {
            // Neighbouring seeds would start alike.
            Run run = new Run(new Random(new SplittableRandom(seed).nextLong()));
            try {
                run.play();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage() + "\n" + run, e);
            }
        }
    }

    @Test
    void aChainIsLeftAloneUntilItsEndComesFreeAndIsThenRunOnce() {
        int length = 300;
        List<Doc> docs = new ArrayList<>();
        MemoryTarget target = new MemoryTarget(TargetSettings.defaults("p"), xml -> docs.get(idOf(xml)));
        BiFunction<Integer, Integer, List<Outcome>> write = (order, contact) -> {
            Doc doc = new Doc(docs.size(), order, Set.of(contact), false);
            docs.add(doc);
            Instant readAt = Instant.ofEpochSecond(doc.id());
            return target.write(List.of(new Incoming.FromSource(
                    new Change.Upsert("k" + order, null, readAt, doc.rows(), doc.xml(), Map.of()))));
        };
        IntStream.rangeClosed(0, length)
                .forEach(order -> assertThat(write.apply(order, order)).noneMatch(Outcome::isWaiting));

        for (int order = 0; order < length; order++) {
            assertThat(write.apply(order, order + 1)).allMatch(Outcome::isWaiting);
            assertThat(target.settle()).isZero();
        }
        assertThat(write.apply(length, -1)).noneMatch(Outcome::isWaiting);

        assertThat(target.settle()).isEqualTo(length);
        assertThat(target.entries.values()).allMatch(entry -> entry.seen().status() == Status.LOADED);
    }

    private static int idOf(Xml xml) {
        return Integer.parseInt(((Xml.Text) xml).text());
    }

    private static final class Run {
        private final Random random;
        private final History history;
        private final MemoryTarget target;
        private final Reference reference;
        private final List<List<History.Delivery>> batches = new ArrayList<>();
        private Instant now = Instant.EPOCH;

        Run(Random random) {
            this.random = random;
            this.history = new History(random);
            TargetSettings settings = TargetSettings.defaults("p")
                    .with(List.of(TargetSettings.Deletes.values()).get(random.nextInt(2)))
                    .with(List.of(TargetSettings.ExistingRows.values()).get(random.nextInt(3)));
            this.target = new MemoryTarget(settings, xml -> history.docs.get(idOf(xml)));
            if (random.nextInt(4) == 0) {
                fillAsAnEarlierMigrationDid();
            }
            this.reference = new Reference(history, target);
        }

        private void fillAsAnEarlierMigrationDid() {
            for (Doc doc : history.docs) {
                if (random.nextInt(3) == 0
                        && !doc.bad()
                        && Collections.disjoint(target.contacts().keySet(), doc.contacts())) {
                    target.documents.putIfAbsent(Long.toString(doc.order()), doc.tables());
                }
            }
        }

        void play() {
            List<History.Delivery> direct = new ArrayList<>(history.direct);
            Collections.shuffle(direct, random);
            deliver(direct, true);
            repairDeletes();
            target.settle();
            reference.checkStep();
            reference.checkEnd();

            Map<String, List<List<Row>>> before = living();
            deliver(List.of(), false);
            target.settle();
            reference.checkEnd();
            History.require(living().entrySet().containsAll(before.entrySet()), "a replay changes no loaded document");
        }

        private void deliver(List<History.Delivery> direct, boolean withOperators) {
            List<List<History.Delivery>> routes = new ArrayList<>(history.partitions);
            routes.add(direct);
            int[] next = new int[routes.size()];
            int largestBatch = 1 + random.nextInt(12);
            while (IntStream.range(0, next.length)
                    .anyMatch(route -> next[route] < routes.get(route).size())) {
                List<History.Delivery> batch = new ArrayList<>();
                for (int route : random.ints(1 + random.nextInt(largestBatch), 0, next.length)
                        .toArray()) {
                    if (next[route] < routes.get(route).size()) {
                        batch.add(routes.get(route).get(next[route]++));
                    }
                }
                write(batch);
                int route = random.nextInt(history.partitions.size());
                switch (withOperators ? random.nextInt(30) : -1) {
                    case 0 -> next[route] = random.nextInt(next[route] + 1);
                    case 1 -> forget();
                    case 2 -> retry();
                    case 3, 4, 5, 6, 7, 8 -> target.settle();
                    default -> {}
                }
                reference.checkStep();
            }
        }

        private void write(List<History.Delivery> batch) {
            batches.add(batch);
            for (History.Delivery delivery : batch) {
                reference.note(delivery);
                now = Collections.max(List.of(now, delivery.incoming().change().readAt()));
            }
            List<Outcome> outcomes =
                    target.write(batch.stream().map(History.Delivery::incoming).toList());
            History.require(outcomes.size() == batch.size(), "each change has an outcome");
            reference.checkStep();
        }

        /** Changes that were made by then may still be on their way. */
        private void forget() {
            String key = history.keys.get(random.nextInt(history.keys.size()));
            now = now.plusMillis(random.nextInt(5_000));
            reference.noteErasure(key, target.forget(key, now).upTo());
        }

        private void retry() {
            target.write(target.entries.values().stream()
                    .filter(entry -> entry.seen().status() == Status.REJECTED)
                    .map(entry -> target.rerun(entry.sourceKey(), null))
                    .toList());
        }

        /** Polling sees no deletes, so {@code verify --repair} books them. */
        private void repairDeletes() {
            for (History.State state : history.latest.values()) {
                Entry entry = target.entries.get(state.key());
                if (history.feed == History.Feed.POLLER && state.doc() == null && entry != null) {
                    Change delete = new Change.Delete(
                            state.key(), null, entry.seen().position().nextTime());
                    Incoming.Condition unchanged = new Incoming.Condition.IfStillAt(state.key(), entry.revision());
                    write(List.of(
                            new History.Delivery(new Incoming.FromSource(delete, unchanged), state, delete.readAt())));
                }
            }
        }

        @Override
        public String toString() {
            StringJoiner story = new StringJoiner("\n").add(history.feed + " " + target.policy.settings());
            for (List<History.Delivery> batch : batches) {
                story.add("batch");
                batch.forEach(one ->
                        story.add("  " + one.state().key() + " #" + one.state().number() + " "
                                + one.state().doc() + " " + one.incoming().position()));
            }
            story.add("contacts " + target.contacts() + " of " + target.documents.keySet());
            target.entries.forEach((key, entry) ->
                    story.add(entry + " " + target.details.get(key).waiting()));
            return story.toString();
        }

        private Map<String, List<List<Row>>> living() {
            Map<String, List<List<Row>>> living = new HashMap<>();
            target.entries.values().stream()
                    .filter(entry -> entry.seen().status() == Status.LOADED)
                    .forEach(entry -> living.put(
                            entry.sourceKey(),
                            target.documents.get(entry.applied().documentKey())));
            return living;
        }
    }
}
