/**
 * Translates a contract of the Python extractor into a native one, and notes what it fixed, ignored or finds
 * suspicious. {@link Importer} is the entry point. The result is ordinary contract JSON, so nothing after this package
 * knows the old format.
 */
package dev.xshred.engine.importer;
