package dev.xshred.authoring.infer;

import java.nio.file.Path;
import java.util.List;

/**
 * The schema to infer from, and how much of it.
 *
 * @param files none if only the samples count
 * @param roots the root elements, where neither the schema nor the samples settle them
 * @param onlySeen whether to leave out what no sample has
 */
public record XsdChoice(List<Path> files, List<String> roots, boolean onlySeen) {}
