/**
 * Cuts a file of any size into records without parsing it. Each record keeps its own bytes, and gets the DOCTYPE and
 * the namespaces that were in scope. Start at {@link Splitter}.
 */
package dev.xshred.pipeline.split;
