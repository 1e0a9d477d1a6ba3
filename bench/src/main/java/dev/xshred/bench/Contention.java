package dev.xshred.bench;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Measures the sink on documents that contend for keys, compared with documents that do not. */
final class Contention {
    private static final String CONTRACT = """
            {"xshred": 1, "root": "/team", "tables": {
              "team": {"key": "team_id", "columns": {
                "team_id": {"from": "@id", "type": "int"},
                "revision": {"from": "@revision", "type": "int"}}},
              "player": {"parent": "team", "rows": "player", "key": "player_id", "columns": {
                "player_id": {"from": "@id", "type": "int"}}}}}""";

    private static final int VERSIONS = 6_000;
    private static final int CHAIN = 5_000;

    private Contention() {}

    static void measure(Rig rig, int tasks, int repeats, Comparisons report) throws Exception {
        Contract contract = Contracts.load(CONTRACT);
        // One task, since one key has one partition.
        try (Sink sink = new Sink(rig, contract, 1)) {
            List<Series> times = Series.inTurns(
                    repeats,
                    List.of(
                            () -> 1e3 * sink.loadNew(Documents.made(VERSIONS, number -> team(number, number, number))),
                            () -> 1e3 * hotKey(sink, contract)));
            report.add(new Comparison(
                    "6,000 versions of one key", "our own time with 6,000 keys", "ms", times.get(1), times.get(0)));
        }
        try (Sink sink = new Sink(rig, contract, tasks)) {
            List<Series> times =
                    Series.inTurns(repeats, List.of(() -> chain(sink, CHAIN), () -> chain(sink, 10 * CHAIN)));
            report.add(new Comparison(
                    "A chain of 50,000 moved children",
                    "our own time with 5,000",
                    "µs/document",
                    times.get(1),
                    times.get(0)));
            long deadlocks =
                    sink.database().number("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()");
            if (deadlocks > 0) {
                throw new CommandException("the tasks deadlocked " + deadlocks + " times over a chain.");
            }
        }
    }

    private static double hotKey(Sink sink, Contract contract) throws Exception {
        sink.database().emptyWithLedger(contract.layout());
        double seconds =
                sink.time(Documents.made(VERSIONS, number -> team(1, number + 1, number)), number -> 1, () -> true);
        if (sink.database().number("SELECT revision FROM team") != VERSIONS) {
            throw new CommandException("the last version of the hot key was not stored.");
        }
        return seconds;
    }

    /** Each team takes the player of the next, which comes after it. None can be written before the last has come. */
    private static double chain(Sink sink, int length) throws Exception {
        Database database = sink.database();
        sink.loadNew(Documents.made(length, number -> team(number, 1, number)));
        double seconds = sink.time(
                Documents.made(length, number -> team(number, 2, number + 1)),
                IntUnaryOperator.identity(),
                () -> database.number("SELECT revision FROM team WHERE team_id = 0") == 2);
        database.requireLoaded(length);
        return seconds * 1e6 / length;
    }

    private static String team(long id, long revision, long player) {
        return "<team id=\"" + id + "\" revision=\"" + revision + "\"><player id=\"" + player + "\"/></team>";
    }
}
