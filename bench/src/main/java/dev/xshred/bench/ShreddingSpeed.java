package dev.xshred.bench;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.stack.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Shredding on one thread beside bare parser passes, each in a JVM of its own with no flags. */
final class ShreddingSpeed implements AutoCloseable {
    private static final long MOST_BYTES = 50_000_000;
    private static final String WOODSTOX = "bare Woodstox pass";
    private static final int MOST_DOCUMENTS = 2_000;

    private Path contract;
    private final int repeats;
    private final Path folder = Files.createTempDirectory("xshred-bench");
    private final List<Path> files = new ArrayList<>();
    private long bytes;

    private ShreddingSpeed(Path contract, Documents documents, int repeats) throws IOException {
        this.contract = contract;
        this.repeats = repeats;
        for (int i = 0; i < documents.first(MOST_DOCUMENTS).count() && bytes < MOST_BYTES; i++) {
            files.add(Files.write(folder.resolve(i + ".xml"), documents.bytes(i)));
            bytes += Files.size(files.get(i));
        }
    }

    static void measure(Path contract, Documents small, Documents full, int repeats, Comparisons report)
            throws IOException, RunnerException {
        try (ShreddingSpeed speed = new ShreddingSpeed(contract, full, repeats)) {
            String work = "Shred full documents (" + speed.meanSize() + ")";
            Series woodstox = speed.rate("woodstox", "bytes");
            Series ours = speed.rate("shred", "bytes");
            report.add(new Comparison(work, WOODSTOX, "MB/s", ours, woodstox));
            report.add(new Comparison("The same", "bare Aalto pass", "MB/s", ours, speed.rate("aalto", "bytes")));
            report.add(new Comparison(
                    "The same from strings",
                    "bare Aalto pass",
                    "MB/s",
                    speed.rate("shred", "strings"),
                    speed.rate("aalto", "strings")));
            speed.contract = speed.scratch(withDescendantPath(contract, full.text(0)));
            report.add(new Comparison(
                    "The same with one `//` path", WOODSTOX, "MB/s", speed.rate("shred", "bytes"), woodstox));
        }
        try (ShreddingSpeed speed = new ShreddingSpeed(contract, small, repeats)) {
            Series ours = speed.rate("shred", "bytes");
            report.add(new Comparison(
                    "Shred small documents (" + speed.meanSize() + ")",
                    WOODSTOX,
                    "MB/s",
                    ours,
                    speed.rate("woodstox", "bytes")));
            report.add(new Comparison(
                    "The same", "ours without noting drift", "MB/s", ours, speed.rate("withoutDrift", "bytes")));
        }
    }

    static void measureOthers(Path marcFolder, Path inferFolder, int repeats, Comparisons report)
            throws IOException, RunnerException, InterruptedException {
        besideWoodstox("MARCXML", Home.current().contract("marcxml.json"), Documents.in(marcFolder), repeats, report);
        Path inferred = Files.createTempFile("xshred-bench", ".json");
        try {
            Processes.time(
                    List.of(Processes.launcher(), "infer", inferFolder.toString()),
                    ProcessBuilder.Redirect.to(inferred.toFile()));
            besideWoodstox("by an inferred contract", inferred, Documents.in(inferFolder), repeats, report);
        } finally {
            Files.delete(inferred);
        }
    }

    private static void besideWoodstox(String what, Path contract, Documents documents, int repeats, Comparisons report)
            throws IOException, RunnerException {
        try (ShreddingSpeed speed = new ShreddingSpeed(contract, documents, repeats)) {
            report.add(new Comparison(
                    "Shred " + what + " (" + speed.meanSize() + ")",
                    WOODSTOX,
                    "MB/s",
                    speed.rate("shred", "bytes"),
                    speed.rate("woodstox", "bytes")));
        }
    }

    /** With one more column, which looks everywhere for the root's first child. */
    private static String withDescendantPath(Path file, String document) {
        Contract contract = Contracts.load(file);
        String name = Pattern.compile("<(?:\\w+:)?(\\w+)")
                .matcher(document)
                .results()
                .skip(1)
                .findFirst()
                .orElseThrow()
                .group(1);
        JsonNode json = JsonMapper.shared().readTree(contract.selfContainedJson());
        json.withObject("/tables/" + contract.layout().root().name() + "/columns/anywhere")
                .put("from", "count(//" + name + ")")
                .put("type", "int");
        return json.toString();
    }

    private Path scratch(String json) throws IOException {
        files.add(Files.writeString(folder.resolve("contract.json"), json));
        return files.get(files.size() - 1);
    }

    private String meanSize() {
        return Comparisons.figure(bytes / 1e3 / files.size()) + " KB";
    }

    private Series rate(String benchmark, String form) throws RunnerException {
        var result = new Runner(new OptionsBuilder()
                        .include(ShreddingBenchmark.class.getName() + "." + benchmark)
                        .param("contract", contract.toString())
                        .param("folder", folder.toString())
                        .param("form", form)
                        .forks(1)
                        .jvmArgs("-Xmx512m")
                        .warmupIterations(6)
                        .warmupTime(TimeValue.seconds(1))
                        .measurementIterations(repeats)
                        .measurementTime(TimeValue.seconds(1))
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        return new Series(result.getAggregatedResult().getIterationResults().stream()
                .map(iteration -> iteration.getPrimaryResult().getScore() * (double) bytes / 1e6)
                .toList());
    }

    @Override
    public void close() throws IOException {
        for (Path file : files) {
            Files.delete(file);
        }
        Files.delete(folder);
    }
}
