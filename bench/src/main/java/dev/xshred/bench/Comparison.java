package dev.xshred.bench;

/** One line of the report. */
record Comparison(String work, String yardstick, String unit, Series ours, Series theirs) {
    Series ratio() {
        return ours.dividedBy(theirs);
    }
}
