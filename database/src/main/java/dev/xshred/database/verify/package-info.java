/**
 * Compares a source with a pipeline's tables cell by cell, while both may be written to. {@link Verifier} is the way
 * in. Differences are mended through the loader, never beside it.
 */
package dev.xshred.database.verify;
