/**
 * What a check found, as a {@link Report} of titled sections that any medium can show, and as one HTML page with a
 * diagram of the tables.
 */
package dev.xshred.authoring.report;
