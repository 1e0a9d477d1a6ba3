/**
 * The sink connector, which adapts the loader to Connect. The offsets in the target steer the consumer: an {@link
 * Assignment} acquires each partition there, and its {@link Cursor} finds where to resume.
 */
package dev.xshred.sink;
