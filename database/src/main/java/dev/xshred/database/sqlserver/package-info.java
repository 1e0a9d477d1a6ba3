/**
 * SQL Server as a source and as a target: its catalog, types, errors and bulk copy. Only {@link SqlServerDialect} is
 * used from outside, except by the Babelfish subclasses.
 */
package dev.xshred.database.sqlserver;
