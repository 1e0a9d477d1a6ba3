/**
 * What one document may cost. {@link Allowance} counts its work and memory against the limits. {@link Memo} and
 * {@link HashIndex} keep the work linear, and {@link Footprint} estimates what values hold, on the high side.
 */
package dev.xshred.engine.cost;
