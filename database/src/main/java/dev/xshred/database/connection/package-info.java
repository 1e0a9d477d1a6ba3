/**
 * Where a database is, who logs in, and the connections and short transactions on a target. {@link Dialects} lists the
 * supported databases, and is the only place that names them all.
 */
package dev.xshred.database.connection;
