/**
 * A checked contract as immutable values, with its paths and expressions already parsed. {@link Contract} is the top.
 * {@link ContractReads} works out which parts of a document it can read, so any new feature that reads the document
 * must be added to it.
 */
package dev.xshred.engine.contract;
