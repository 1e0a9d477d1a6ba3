/**
 * The {@code xshred} command: options and printing, nothing else. {@link Xshred} lists the subcommands, and turns
 * whatever stops one into plain lines and an exit status.
 */
package dev.xshred.cli;
