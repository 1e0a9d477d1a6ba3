/**
 * Measures xshred beside its yardsticks on the local stack, as ratios within one run. {@code bench/run} starts
 * {@link Bench}. Nothing here is shipped.
 */
package dev.xshred.bench;
