/**
 * Why a document is rejected, or what a lenient column changed. The codes in {@link FindingCode} are stored in the
 * ledger and read by users' programs, so they never change.
 */
package dev.xshred.engine.finding;
