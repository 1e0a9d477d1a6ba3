/**
 * The groups of options that several commands share. Each checks its options, fills in what is missing from the
 * environment or the pipeline's file, and gives the settings that the modules below take.
 */
package dev.xshred.cli.options;
