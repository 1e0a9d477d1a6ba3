package dev.xshred.pipeline.input;

import java.nio.file.Path;

/**
 * A file that holds XML.
 *
 * @param key what {@code $key} reads: its name, with its path below the folder that was given, joined by slashes
 */
public record DocumentFile(Path path, String key) {}
