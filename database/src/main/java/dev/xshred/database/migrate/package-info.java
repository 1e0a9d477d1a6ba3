/**
 * Works out what a change of contract means for a database. {@link Comparison} finds the changes that its tables have yet
 * to undergo, and {@link InPlace} and {@link Rebuild} spell the statements. Nothing here changes anything.
 */
package dev.xshred.database.migrate;
