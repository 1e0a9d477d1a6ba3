package dev.xshred.database.dialect;

import java.util.List;

/**
 * A loop for the database to run, which writes staged documents one by one to find out which of them it refuses.
 *
 * @param count the trials are numbered from 0, in a variable that {@link TargetDialect#trialNumber} names
 * @param isKnown a query that finds a row if the trial's document is merged, and not inserted
 * @param merge the statements for such a document; empty if there is none
 * @param insert the statements for any other
 */
public record Trials(int count, String isKnown, List<String> merge, List<String> insert) {}
