/**
 * The {@code demo} command, which starts the local stack and prints each step. The steps themselves are in
 * {@code dev.xshred.pipeline.demo}.
 */
package dev.xshred.cli.demo;
