package dev.xshred.engine.layout;

import java.util.List;

/**
 * A foreign key.
 *
 * @param table the table referred to
 * @param columns the referring columns, in the order of that table's {@link Table#identity}
 */
public record Link(String table, List<String> columns) {}
