/**
 * The commands for what a pipeline has stored: {@code rejects}, {@code retry}, {@code verify}, {@code show},
 * {@code drift}, {@code export} and {@code forget}. All take the pipeline's file, or the options of {@code load}.
 */
package dev.xshred.cli.operate;
