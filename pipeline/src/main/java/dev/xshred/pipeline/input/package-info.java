/**
 * Documents from files or from a source table, as one stream of {@link Inputs} in a fixed order. One that cannot be
 * read comes with the reason, and the rest follow. {@link InOrder} works on them on several threads, within a bound on
 * memory.
 */
package dev.xshred.pipeline.input;
