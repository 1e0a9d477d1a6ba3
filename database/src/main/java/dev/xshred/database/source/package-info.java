/**
 * Reads documents from a table or a query, page by page, without skipping a row that commits late. A {@link SourceSpec}
 * says what to read, a {@link Poller} reads it, and a {@link SourceIdentity} names the rows for which a stored position
 * holds.
 */
package dev.xshred.database.source;
