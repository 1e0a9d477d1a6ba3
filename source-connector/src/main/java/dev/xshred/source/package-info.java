/**
 * The source connector, which adapts the poller to Connect: its settings, its offsets and its records. Start at
 * {@link XmlSourceConnector}. Which rows are read, and when, is decided in {@code dev.xshred.database.source}.
 */
package dev.xshred.source;
