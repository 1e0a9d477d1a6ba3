/**
 * Runs a contract's {@link Stylesheet} before the mapping. Saxon is set up so that the result depends on the stylesheet
 * and the document alone, and its work on a document is bounded.
 */
package dev.xshred.engine.xslt;
