/**
 * Runs documents through a contract, and finds what is rejected, what never matches and what is left behind. It
 * suggests an edit only after testing it on the documents. Start at {@link ContractCheck}.
 */
package dev.xshred.authoring.check;
