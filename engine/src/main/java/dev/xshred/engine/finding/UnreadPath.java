package dev.xshred.engine.finding;

/**
 * An attribute or an element that a document has and its contract does not read, though it reads the element above.
 *
 * @param path of local names without positions, such as {@code /order/line/@unit}. It ends in {@code *} where there are too many to tell apart
 */
public record UnreadPath(String path, boolean isIgnored) {}
