/**
 * The sink connector, which adapts the loader to Connect. The offsets in the target steer the consumer: an {@link
 * Assignment} claims each partition there, and its {@link Cursor} finds the place to go on from.
 */
package dev.xshred.sink;
