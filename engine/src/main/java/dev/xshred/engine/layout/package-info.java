/**
 * A contract's tables, columns, types and keys, without the mapping that fills them. A {@link Layout} is all that a
 * writer needs to know of a contract.
 */
package dev.xshred.engine.layout;
