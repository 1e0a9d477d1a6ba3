package dev.xshred.engine.path;

/**
 * Says which choice {@code $name} stands for.
 *
 * @param table the table whose rows it is made for
 * @param slot its place among that table's choices
 */
public record ChoiceName(String name, String table, int slot) {
    /** {@code current()}, which to a predicate is a choice of one node: that from which the whole path starts. */
    public static final ChoiceName CURRENT = new ChoiceName("current()", "", -1);

    public ChoiceName {
        // It is compared with a row's table each time that the choice is read.
        table = table.intern();
    }
}
