/**
 * Tables and columns as a database really has them, which may differ from what a contract says. {@link Coercion}
 * carries a value from the contract's type into the real one.
 */
package dev.xshred.database.catalog;
