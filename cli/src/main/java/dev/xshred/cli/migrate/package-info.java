/** The command that changes a pipeline's contract. */
package dev.xshred.cli.migrate;
