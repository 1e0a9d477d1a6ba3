/**
 * Runs documents through a contract, and finds what is rejected, what never matches and what is left behind. It advises
 * a change only after it has tried it on the documents. {@link ContractCheck} is the way in.
 */
package dev.xshred.authoring.check;
