/**
 * The paths of a contract, which are a subset of XPath. {@link Path} parses and evaluates one. {@link PathReads}
 * follows it over names instead of nodes, to learn what the XML reader must keep.
 */
package dev.xshred.engine.path;
