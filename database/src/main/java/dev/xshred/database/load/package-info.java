/**
 * The write path's edges: it reads the state that a decision needs, applies the plan, and commits it with the
 * offsets. {@link Loader} is the way in, {@link WriteQueue} gives it a thread of its own, and {@link Session#write}
 * shows the stages in their order.
 */
package dev.xshred.database.load;
