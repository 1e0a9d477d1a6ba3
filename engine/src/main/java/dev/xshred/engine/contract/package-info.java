/**
 * A checked contract as immutable values, with its paths and expressions already parsed. {@link Contract} is the top.
 * {@link ContractReads} works out which parts of a document it can read, so whatever reads a document must be followed
 * there.
 */
package dev.xshred.engine.contract;
