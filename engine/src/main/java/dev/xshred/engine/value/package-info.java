/**
 * Turns a document's text into a value of a column's type, exactly or not at all. {@link Conversion} reads it,
 * {@link Fitting} checks it against a length, range and scale, and {@link Spelling} writes it back.
 */
package dev.xshred.engine.value;
