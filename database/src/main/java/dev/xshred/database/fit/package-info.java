/**
 * The first stage of the write path. An {@link Incoming} change says where it came from, and a {@link Fitter} checks
 * and converts its rows for the columns that the target really has. All of it is pure, and runs on the threads that
 * shred.
 */
package dev.xshred.database.fit;
