/** Babelfish, which stands in for SQL Server in tests. All that it needs done otherwise is here. */
package dev.xshred.database.babelfish;
