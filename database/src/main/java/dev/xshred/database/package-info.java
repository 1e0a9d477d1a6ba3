/**
 * All that speaks to a database, with no Kafka. This package has only what its subpackages share: a target's settings,
 * the kinds of {@link Fault}, and the pauses between tries.
 */
package dev.xshred.database;
