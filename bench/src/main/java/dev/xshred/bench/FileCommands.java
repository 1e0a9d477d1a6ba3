package dev.xshred.bench;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.layout.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** {@code load} and {@code export} on a folder of files, as whole processes. */
final class FileCommands {
    private static final int MOST_TO_EXPORT = 40_000;

    private final Path contract;
    private final Layout layout;
    private final Database database;
    private final Path folder;

    private FileCommands(Path contract, Database database, Path folder) {
        this.contract = contract;
        this.layout = Contracts.load(contract).layout();
        this.database = database;
        this.folder = folder;
    }

    static void measure(Rig rig, Path contract, Documents documents, int repeats, Comparisons report) throws Exception {
        Path folder = Files.createTempDirectory("xshred-bench");
        try (Database database = rig.newDatabase()) {
            FileCommands test = new FileCommands(contract, database, folder);
            Documents fewer = documents.first(MOST_TO_EXPORT);
            test.write(fewer, 0);
            test.export(fewer.count(), repeats, report);
            test.write(documents, fewer.count());
            test.load(documents.count(), repeats, report);
            database.dropAll();
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private void write(Documents documents, int from) throws IOException {
        for (int i = from; i < documents.count(); i++) {
            Files.write(folder.resolve(i + ".xml"), documents.bytes(i));
        }
    }

    private void export(int count, int repeats, Comparisons report) throws Exception {
        run("load", folder);
        List<Series> times =
                Series.inTurns(repeats, List.of(() -> run("export"), () -> run("load", "--reload", folder)));
        report.add(new Comparison(
                "`export` of " + Comparisons.figure(count) + " documents",
                "`load --reload`",
                "s",
                times.get(0),
                times.get(1)));
    }

    private void load(int count, int repeats, Comparisons report) throws Exception {
        intoNewTables(count);
        long rows = database.rows(layout);
        BareCopy copy = new BareCopy(database, layout);
        List<Series> rates = Series.inTurns(
                repeats,
                List.of(
                        () -> rows / copy.time(),
                        () -> rows / intoEmptiedTables(count),
                        () -> rows / intoNewTables(count),
                        () -> rows / run("load", folder)));
        report.add(new Comparison(
                "First `load` of " + Comparisons.figure(count) + " files",
                "bare COPY, keys in place",
                "rows/s",
                rates.get(2),
                rates.get(0)));
        report.add(
                new Comparison("`load` into tables that exist", "the same COPY", "rows/s", rates.get(1), rates.get(0)));
        report.add(new Comparison(
                "`load` again with nothing changed",
                "the first `load`",
                "s",
                seconds(rates.get(3), rows),
                seconds(rates.get(2), rows)));
    }

    private static Series seconds(Series rates, long rows) {
        return new Series(rates.values().stream().map(rate -> rows / rate).toList());
    }

    private double intoNewTables(int count) throws Exception {
        database.dropAll();
        return loadAll(count);
    }

    private double intoEmptiedTables(int count) throws Exception {
        database.emptyWithLedger(layout);
        return loadAll(count);
    }

    private double loadAll(int count) throws Exception {
        double seconds = run("load", folder);
        database.requireLoaded(count);
        return seconds;
    }

    private double run(String command, Object... arguments) throws IOException, InterruptedException {
        return Processes.xshred(Stream.concat(
                        Stream.of(
                                command,
                                "--contract=" + contract,
                                "--target=" + database.url(),
                                "--target-schema=" + Database.SCHEMA),
                        Stream.of(arguments))
                .toArray());
    }
}
