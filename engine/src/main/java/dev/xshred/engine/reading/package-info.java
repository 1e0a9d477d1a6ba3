/**
 * Reads a contract's JSON or YAML, checks it, and prints it. {@link ContractReader} collects its problems, each with
 * its place and its remedy, so that one run reports more than the first.
 */
package dev.xshred.engine.reading;
