/**
 * What happened to one source row, as the transform hands it to the loader. A {@link Change} may carry the source's own
 * word on which of two versions is newer.
 */
package dev.xshred.engine.change;
