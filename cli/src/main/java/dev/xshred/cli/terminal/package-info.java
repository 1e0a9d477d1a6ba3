/**
 * What every command prints with, and how it ends. Commands get their streams and environment from a {@link Terminal},
 * so that tests can run them in process.
 */
package dev.xshred.cli.terminal;
