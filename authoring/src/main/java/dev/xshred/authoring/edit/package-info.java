/**
 * Changes to a contract's JSON. An {@link Edit} touches one line and prints as advice, and a {@link ContractDraft}
 * shows whether the result is still a contract.
 */
package dev.xshred.authoring.edit;
