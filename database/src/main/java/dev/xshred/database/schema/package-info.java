/**
 * Compares a contract's tables with those of a target. {@link TargetPlan} gives the definitions that are missing and
 * what does not match, {@link Rights} the grants, and {@link LoadOrder} the order in which to fill them.
 */
package dev.xshred.database.schema;
