/**
 * Runs a contract backwards, from a document's rows to XML. {@link Assembler} shreds what it has built, so it can say
 * which values do not come back.
 */
package dev.xshred.authoring.reverse;
