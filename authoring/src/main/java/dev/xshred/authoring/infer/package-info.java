/**
 * Makes a contract that keeps every value of some samples, or all that a schema allows. The documents are merged into
 * one tree of shapes, which is folded where it nests in itself, cut into tables and typed. Start at {@link Infer}.
 */
package dev.xshred.authoring.infer;
