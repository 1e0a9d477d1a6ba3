/**
 * The engine as a library. {@link dev.xshred.engine.api.XmlShredder} turns a document into rows, exactly as the sink and
 * the command do. {@link dev.xshred.engine.api.ExpressionFunction} and {@link dev.xshred.engine.api.Subcommand} extend
 * xshred through {@link java.util.ServiceLoader}.
 *
 * <p>Only this package is kept compatible between releases.
 */
@NullMarked
package dev.xshred.engine.api;

import org.jspecify.annotations.NullMarked;
