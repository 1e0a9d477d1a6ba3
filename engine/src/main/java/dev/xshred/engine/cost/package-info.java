/** Estimates of what values cost in memory, for whatever has to stay within a bound. They err on the high side. */
package dev.xshred.engine.cost;
