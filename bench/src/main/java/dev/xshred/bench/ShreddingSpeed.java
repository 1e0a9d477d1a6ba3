package dev.xshred.bench;

import dev.xshred.bench.Comparison.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Shredding on one thread beside bare parser passes, each in a JVM of its own with no flags. */
final class ShreddingSpeed implements AutoCloseable {
    private static final long MOST_BYTES = 50_000_000;
    private static final int MOST_DOCUMENTS = 2_000;

    private final Path contract;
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
            for (String form : List.of("bytes", "strings")) {
                Series woodstox = speed.rate("woodstox", form);
                Series aalto = speed.rate("aalto", form);
                boolean aaltoWins = aalto.median() > woodstox.median();
                report.add(new Comparison(
                        "Shred full documents (" + speed.meanSize() + ") from " + form,
                        "bare " + (aaltoWins ? "Aalto" : "Woodstox") + " pass (" + (aaltoWins ? "Woodstox " : "Aalto ")
                                + Comparisons.figure(Math.min(aalto.median(), woodstox.median())) + ")",
                        "MB/s",
                        speed.rate("shred", form),
                        aaltoWins ? aalto : woodstox,
                        Target.atLeast(1.5)));
            }
        }
        try (ShreddingSpeed speed = new ShreddingSpeed(contract, small, repeats)) {
            report.add(new Comparison(
                    "Shred small documents (" + speed.meanSize() + ")",
                    "bare Woodstox pass",
                    "MB/s",
                    speed.rate("shred", "bytes"),
                    speed.rate("woodstox", "bytes"),
                    Target.atLeast(0.25)));
        }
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
