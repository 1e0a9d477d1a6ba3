/**
 * All database access, with no Kafka dependency. This package has only what its subpackages share: a target's settings,
 * the kinds of {@link Fault}, backoff, and the memory budget.
 */
package dev.xshred.database;
