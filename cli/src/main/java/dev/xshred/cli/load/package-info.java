/** The commands that take documents from files or a table: {@code load} to a target, and {@code produce} to a topic. */
package dev.xshred.cli.load;
