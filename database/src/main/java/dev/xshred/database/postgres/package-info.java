/**
 * PostgreSQL as a source and as a target: its catalog, types, errors and binary COPY. Only {@link PostgresDialect} is
 * used from outside.
 */
package dev.xshred.database.postgres;
