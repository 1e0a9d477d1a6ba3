/**
 * The expressions of a contract: SQL's operators and functions, with paths in braces. {@link Expression} parses and
 * evaluates one, and {@link Inversion} runs one backwards for the reverse mapper.
 */
package dev.xshred.engine.expr;
