/**
 * What the parsers of paths, expressions and contracts share: their error, the bound on nesting, and the search for the
 * name that was probably meant.
 */
package dev.xshred.engine.syntax;
