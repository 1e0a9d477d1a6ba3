/**
 * All that differs between databases, as interfaces: {@link Dialect}, with a {@link SourceDialect} for the poller and a
 * {@link TargetDialect} for the loader. Each database implements them in a package of its own.
 */
package dev.xshred.database.dialect;
