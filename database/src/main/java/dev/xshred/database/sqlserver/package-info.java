/**
 * SQL Server as a source and as a target: its catalogue, types, errors and bulk copy. Only {@link SqlServerDialect} is
 * used from outside.
 */
package dev.xshred.database.sqlserver;
