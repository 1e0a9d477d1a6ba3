/**
 * Reads the wanted part of a document into a small tree, and checks all of it. A fast scanner handles ordinary
 * documents and skips the subtrees that nothing reads. When it cannot confirm that a document is well-formed, Woodstox
 * parses it instead, so every error comes from Woodstox. {@link TreeReader} is the entry point, and {@link SafeParser}
 * opens nothing external.
 */
package dev.xshred.engine.xml;
