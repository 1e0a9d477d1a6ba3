package dev.xshred.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Collects the comparisons, and shows each on standard error as it comes. */
final class Comparisons {
    private final List<Comparison> comparisons = new ArrayList<>();

    void add(Comparison comparison) {
        comparisons.add(comparison);
        System.err.print(line(comparison));
    }

    String markdown() {
        StringBuilder table = new StringBuilder("""
                | Work | Yardstick | Ours | Theirs | Ratio (least to greatest) |
                | --- | --- | --- | --- | --- |
                """);
        comparisons.forEach(comparison -> table.append(line(comparison)));
        return table.append(String.format(
                        "%n%d cores, %s %s, Java %s%n",
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.version()))
                .toString();
    }

    private static String line(Comparison line) {
        Series ratio = line.ratio();
        return "| "
                + String.join(
                        " | ",
                        line.work(),
                        line.yardstick(),
                        figure(line.ours().median()) + " " + line.unit(),
                        figure(line.theirs().median()),
                        "**" + figure(ratio.median()) + "** (" + figure(ratio.least()) + " to "
                                + figure(ratio.greatest()) + ")")
                + " |\n";
    }

    static String figure(double value) {
        return NumberFormat.getInstance(Locale.US).format(new BigDecimal(value, new MathContext(3)));
    }
}
