package dev.xshred.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** One figure from each repeat. */
record Series(List<Double> values) {
    interface Measurement {
        double take() throws Exception;
    }

    static Series empty() {
        return new Series(new ArrayList<>());
    }

    /**
     * Interleaves the measurements, so that changes in the machine's speed affect all alike. The first round is a
     * warm-up.
     */
    static List<Series> inTurns(int repeats, List<Measurement> measurements) throws Exception {
        List<Series> all = measurements.stream().map(unused -> empty()).toList();
        for (int turn = 0; turn <= repeats; turn++) {
            for (int i = 0; i < measurements.size(); i++) {
                double value = measurements.get(i).take();
                if (turn > 0) {
                    all.get(i).values().add(value);
                }
            }
        }
        return all;
    }

    double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }

    double least() {
        return Collections.min(values);
    }

    double greatest() {
        return Collections.max(values);
    }

    Series dividedBy(Series other) {
        return new Series(IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) / other.values.get(i))
                .toList());
    }
}
