/**
 * Looks at a target with a contract in mind, and changes nothing: what does not match, the script that prepares it, and
 * the types that the contract can adopt from it.
 */
package dev.xshred.pipeline.schema;
