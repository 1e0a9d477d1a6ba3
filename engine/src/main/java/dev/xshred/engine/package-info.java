/**
 * The way from a contract and a document to a row set, with no Kafka and no JDBC. Start at {@link Contracts}, which
 * loads a contract, and {@link Shredder}, which applies it. The transform and the command both go through these two, so
 * they give the same rows.
 */
package dev.xshred.engine;
