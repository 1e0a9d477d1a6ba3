package dev.xshred.database.decide;

import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.TopicRecord;
import dev.xshred.database.ledger.Partition;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random life of a source, and all that the routes to a target make of it. */
final class History {
    enum Feed {
        POSTGRESQL_LOG,
        /** Its events give the start of their transaction. */
        SQL_SERVER_LOG,
        POLLER,
        /** A producer that gives no versions, and whose clock may be wrong. */
        PLAIN,
        /** Each is booked under its document's key. */
        FILES
    }

    /**
     * One state of a source row.
     *
     * @param number rises with each state of any row: the truth that the target can only infer
     * @param doc null if the row is deleted
     */
    record State(int number, String key, Doc doc, long counter, Instant started, Instant committed) {}

    /** @param asOf the earliest time that the change says the source had this state */
    record Delivery(Incoming incoming, State state, Instant asOf) {}

    private static final int CONTACTS = 6;

    final Feed feed;

    /** Each in order. A target gets them interleaved at random. */
    final List<List<Delivery>> partitions =
            Stream.<List<Delivery>>generate(ArrayList::new).limit(3).toList();

    /** What commands have read. A target gets these at any time. */
    final List<Delivery> direct = new ArrayList<>();

    final Map<String, State> latest = new TreeMap<>();
    final List<Doc> docs = new ArrayList<>();
    final List<String> keys;

    /** Whether rows pass children and document keys to each other. */
    final boolean moves;

    /** False if the times leave it in doubt which of two versions is newer, so that only the end must be right. */
    boolean isUnambiguous;

    private final Random random;
    private final boolean loads;
    private final boolean skewed;
    private final boolean repartitions;
    private final int shortestStep;
    private final List<State> log = new ArrayList<>();
    private Map<String, State> backup = Map.of();
    private Instant now = Instant.parse("2024-01-01T00:00:00Z");
    private long counter;
    private int states;
    private int shift;

    History(Random random) {
        this.random = random;
        this.feed = List.of(Feed.values()).get(random.nextInt(Feed.values().length));
        this.keys = IntStream.range(0, 2 + random.nextInt(4))
                .mapToObj(Integer::toString)
                .toList();
        this.moves = random.nextInt(3) > 0;
        this.skewed = feed == Feed.PLAIN && random.nextBoolean();
        this.loads = !skewed && random.nextBoolean();
        this.repartitions = !skewed && random.nextInt(4) == 0;
        this.shortestStep = random.nextBoolean() ? 1 : 2_000;
        this.isUnambiguous = !(loads || repartitions) || (shortestStep > 1 && feed != Feed.SQL_SERVER_LOG);
        for (int steps = 3 + random.nextInt(20); steps > 0; steps--) {
            step();
        }
        if (feed == Feed.POLLER || feed == Feed.FILES) {
            readAll();
        }
    }

    static void require(boolean holds, String rule) {
        if (!holds) {
            throw new AssertionError("it does not hold that " + rule);
        }
    }

    private void step() {
        tick();
        switch (random.nextInt(14)) {
            case 0 -> readAll();
            case 1 -> resend();
            case 2 -> sendOneLate();
            case 3 -> backup = new HashMap<>(latest);
            case 4 -> restore();
            case 5, 6 -> load();
            case 7 -> shift += repartitions ? 1 : 0;
            case 8, 9 -> rotateContacts();
            default -> commit(Map.of(anyKey(), Optional.empty()));
        }
    }

    private void tick() {
        now = now.plusMillis(shortestStep + random.nextInt(300));
    }

    /** Each of several rows takes the contacts of the next, so that none can be written alone. */
    private void rotateContacts() {
        List<State> live = new ArrayList<>(
                latest.values().stream().filter(state -> state.doc() != null).toList());
        Collections.shuffle(live, random);
        Map<String, Optional<Set<Integer>>> changes = new LinkedHashMap<>();
        for (int i = 0; moves && i < live.size(); i++) {
            changes.put(
                    live.get(i).key(),
                    Optional.of(live.get((i + 1) % live.size()).doc().contacts()));
        }
        commit(changes);
    }

    /** @param changes for each row, its new contacts if they are not to be chosen at random */
    private void commit(Map<String, Optional<Set<Integer>>> changes) {
        counter++;
        // A transaction may have started before others that committed first, but not before a restore.
        Instant started = log.isEmpty() ? now : max(log.get(0).committed(), now.minusMillis(random.nextInt(10_000)));
        changes.forEach((key, contacts) -> {
            boolean deletes = contacts.isEmpty() && feed != Feed.FILES && random.nextInt(6) == 0;
            if (!deletes && feed == Feed.SQL_SERVER_LOG && random.nextInt(30) == 0) {
                // As when keys are renumbered. Sent again, the delete is applied again before its insert.
                isUnambiguous = false;
                publish(new State(++states, key, null, counter, started, now));
            }
            publish(new State(++states, key, deletes ? null : newDoc(key, contacts), counter, started, now));
        });
    }

    private Doc newDoc(String key, Optional<Set<Integer>> given) {
        int row = Integer.parseInt(key);
        Set<Integer> contacts = given.orElseGet(() -> random.ints(random.nextInt(3), 0, CONTACTS)
                .mapToObj(contact -> moves ? contact : 10 * row + contact)
                .collect(Collectors.toCollection(TreeSet::new)));
        long order =
                feed == Feed.FILES || random.nextInt(5) > 0 ? row : moves ? random.nextInt(keys.size() + 1) : 10 + row;
        docs.add(new Doc(docs.size(), order, contacts, feed != Feed.FILES && random.nextInt(7) == 0));
        return docs.get(docs.size() - 1);
    }

    private void publish(State state) {
        latest.put(state.key(), state);
        log.add(state);
        if (feed != Feed.POLLER || (state.doc() != null && random.nextInt(4) > 0)) {
            send(state, now);
        }
    }

    private void send(State state, Instant readAt) {
        SourceVersion version = version(state);
        Instant stamped = skewed ? readAt.plusSeconds(random.nextInt(21) - 10) : readAt;
        add(
                state,
                change(state, version, stamped),
                version == null ? stamped : version.time().orElse(stamped));
    }

    private SourceVersion version(State state) {
        String position = Long.toString(1_000 + state.counter());
        return switch (feed) {
            case POSTGRESQL_LOG -> new SourceVersion(SourceVersion.POSTGRESQL_LOG, position).at(state.committed());
            case SQL_SERVER_LOG -> new SourceVersion(SourceVersion.SQL_SERVER_LOG, position).at(state.started());
            case POLLER -> new SourceVersion(SourceVersion.COLUMN + "v", position);
            case PLAIN, FILES -> null;
        };
    }

    private static Change change(State state, SourceVersion version, Instant readAt) {
        return state.doc() == null
                ? new Change.Delete(state.key(), version, readAt)
                : new Change.Upsert(
                        state.key(),
                        version,
                        readAt,
                        state.doc().rows(),
                        state.doc().xml(),
                        Map.of());
    }

    private void add(State state, Change change, Instant asOf) {
        if (feed == Feed.FILES) {
            Incoming.Condition condition =
                    random.nextBoolean() ? Incoming.Condition.UNLESS_LOADED : Incoming.Condition.ALWAYS;
            direct.add(new Delivery(
                    new Incoming.FromFile((Change.Upsert) change, state.key() + ".xml", now.toString(), condition),
                    state,
                    asOf));
            return;
        }
        int number = (Integer.parseInt(state.key()) + shift) % partitions.size();
        List<Delivery> partition = partitions.get(number);
        TopicRecord record = new TopicRecord(new Partition("t", number), 1, 0, partition.size(), 0, null);
        partition.add(new Delivery(new Incoming.FromTopic(change, record), state, asOf));
    }

    /** A snapshot, or a run of the poller from the start. */
    private void readAll() {
        tick();
        // An event that overtakes its first sending in another partition may seem to follow the snapshot.
        isUnambiguous &= !(isLog() && repartitions);
        for (State state : latest.values()) {
            if (state.doc() != null && isLog()) {
                add(state, change(state, new SourceVersion(version(state).scheme(), "").at(now), now), now);
            } else if (state.doc() != null) {
                send(state, now);
            }
        }
    }

    /** Debezium restarts from an offset that it had stored some time ago. */
    private void resend() {
        if (isLog() && !log.isEmpty()) {
            log.subList(random.nextInt(log.size()), log.size()).forEach(state -> send(state, now));
        }
    }

    /** A task that hung and was replaced wakes with one old version in hand. */
    private void sendOneLate() {
        State state = log.isEmpty() ? null : log.get(random.nextInt(log.size()));
        boolean isTold = feed == Feed.POSTGRESQL_LOG || (feed == Feed.SQL_SERVER_LOG && isUnambiguous);
        if (state != null && isTold && state.counter() < latest.get(state.key()).counter()) {
            send(state, now);
        } else if (state != null && feed == Feed.POLLER && state.doc() != null) {
            send(state, state.committed());
        }
    }

    /** The rows and the counter go back, and the source is read again from the start. */
    private void restore() {
        if (backup.isEmpty() || feed == Feed.FILES) {
            return;
        }
        counter = backup.values().stream().mapToLong(State::counter).max().orElseThrow();
        log.clear();
        for (String key : List.copyOf(latest.keySet())) {
            State saved = backup.get(key);
            if (saved != null && saved.doc() != null) {
                latest.put(key, new State(++states, key, saved.doc(), saved.counter(), now, now));
            }
        }
        readAll();
        for (String key : List.copyOf(latest.keySet())) {
            if (backup.get(key) == null || backup.get(key).doc() == null) {
                tick();
                publish(new State(++states, key, null, ++counter, now, now));
            }
        }
    }

    private void load() {
        for (State state : latest.values()) {
            if (loads && feed != Feed.FILES && state.doc() != null && random.nextBoolean()) {
                Change read =
                        change(state, new SourceVersion(SourceVersion.READING, Long.toString(now.toEpochMilli())), now);
                direct.add(new Delivery(new Incoming.FromSource(read, Incoming.Condition.UNLESS_LOADED), state, now));
            }
        }
    }

    private boolean isLog() {
        return feed == Feed.POSTGRESQL_LOG || feed == Feed.SQL_SERVER_LOG;
    }

    private String anyKey() {
        return keys.get(random.nextInt(keys.size()));
    }

    private static Instant max(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
