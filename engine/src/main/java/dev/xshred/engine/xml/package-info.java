/**
 * Reads the wanted part of a document into a small tree, and checks all of it. A scanner cuts out the subtrees that
 * nothing reads, but only vouches: every verdict is Woodstox's. {@link TreeReader} is the way in, and
 * {@link SafeParser} opens nothing external.
 */
package dev.xshred.engine.xml;
