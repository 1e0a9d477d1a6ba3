package dev.xshred.e2e.faults;

import static org.awaitility.Awaitility.await;

import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** An application that inserts, updates and deletes documents, moves children among them, turns teams into clubs and back, and outlasts a crash of its database. */
final class Workload {
    private static final int MOST_IN_TRANSACTION = 25;
    private static final int HOT_KEYS = 30;

    private static final int MOST_IN_RING = 6;

    /** Above the players that a team has of its own. */
    private static final long FIRST_LOANED = 1_000_000_000;

    private final Database source;
    private final Random random;
    private final int keys;

    /** The live teams, each with the players that it has on loan. */
    private final Map<Long, List<Long>> live = new HashMap<>();

    private final Set<Long> clubs = new HashSet<>();
    private int rings;
    private CompletableFuture<Void> written = CompletableFuture.completedFuture(null);
    private int revision;

    Workload(Database source, long seed, int keys) {
        this.source = source;
        this.random = new Random(seed);
        this.keys = keys;
    }

    /** Makes this many changes in the background, after those asked for before. */
    void start(int changes) {
        List<String> transactions = new ArrayList<>();
        for (int left = changes; left > 0; ) {
            int size = Math.min(left, 1 + random.nextInt(MOST_IN_TRANSACTION));
            transactions.add(transaction(size));
            left -= size;
        }
        written = written.thenRunAsync(() -> transactions.forEach(this::commit), task -> new Thread(task).start());
    }

    void awaitWritten() {
        written.join();
    }

    int changes() {
        return revision;
    }

    int rings() {
        return rings;
    }

    /** No key occurs twice, so a transaction whose outcome is unknown can be repeated. */
    private String transaction(int size) {
        Set<Long> ids = new LinkedHashSet<>();
        while (ids.size() < size) {
            ids.add(1L + random.nextInt(random.nextInt(3) == 0 ? HOT_KEYS : keys));
        }
        List<Long> ring = ids.stream()
                .filter(id -> live.containsKey(id) && !isFlawed(id))
                .limit(3 + random.nextInt(MOST_IN_RING - 2))
                .toList();
        if (ring.size() >= 3) {
            passPlayersRound(ring);
        }
        var sql = new StringBuilder();
        ids.forEach(id -> sql.append(change(id, ring.contains(id))));
        return sql.toString();
    }

    /** Each team's two players go to the next team and the one after, so none of them can be written alone. */
    private void passPlayersRound(List<Long> ring) {
        List<List<Long>> before = ring.stream().map(live::get).toList();
        for (int i = 0; i < ring.size(); i++) {
            live.put(
                    ring.get(i),
                    List.of(
                            before.get((i + 1) % ring.size()).get(0),
                            before.get((i + 2) % ring.size()).get(1)));
        }
        rings++;
    }

    private String change(long id, boolean stays) {
        revision++;
        if (!stays && random.nextInt(5) == 0 && (live.remove(id) != null || clubs.remove(id))) {
            return "DELETE FROM documents WHERE id = " + id + ";";
        }
        if (!stays && !isFlawed(id) && random.nextInt(id % 3 == 0 ? 1 : 10) == 0) {
            live.remove(id);
            clubs.add(id);
            return upsert(id, Clubs.document(id, revision));
        }
        clubs.remove(id);
        List<Long> loaned = live.computeIfAbsent(
                id, fresh -> List.of(FIRST_LOANED + 2L * revision, FIRST_LOANED + 2L * revision + 1));
        return upsert(id, isFlawed(id) ? Teams.flawed(id, revision) : Teams.withLoans(id, revision, loaned));
    }

    private static String upsert(long id, String xml) {
        return "INSERT INTO documents (id, xml) VALUES (" + id + ", $$" + xml + "$$)"
                + " ON CONFLICT (id) DO UPDATE SET xml = excluded.xml, version = DEFAULT;";
    }

    /** Some keys are always bad. One that was good before would keep its rows, which a clean run never had. */
    private static boolean isFlawed(long id) {
        return id % 29 == 0;
    }

    private void commit(String transaction) {
        await().atMost(TestPipeline.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(SQLException.class)
                .untilAsserted(() -> source.execute(transaction));
    }
}
