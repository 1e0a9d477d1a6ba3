/**
 * Runs a contract backwards, from a document's rows to XML. {@link Assembler} shreds what it has built, so it can
 * report the values that do not survive the round trip.
 */
package dev.xshred.authoring.reverse;
