/**
 * A document as its source gave it, as text or as bytes, and the {@link Limits} past which it is rejected at once.
 * Nothing here parses XML.
 */
package dev.xshred.engine.document;
