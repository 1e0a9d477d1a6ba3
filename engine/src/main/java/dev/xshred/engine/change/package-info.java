/**
 * What happened to one source row, as the transform hands it to the loader. A {@link Change} may carry a
 * {@link SourceVersion}, which orders it among the row's other changes.
 */
package dev.xshred.engine.change;
