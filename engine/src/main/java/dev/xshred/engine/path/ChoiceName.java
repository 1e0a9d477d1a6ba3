package dev.xshred.engine.path;

/**
 * Says which choice {@code $name} stands for.
 *
 * @param table the table whose rows it is made for
 * @param slot its place among that table's choices
 */
public record ChoiceName(String name, String table, int slot) {
    /** {@code current()}, modelled as a choice of one node: the context node of the whole path. */
    public static final ChoiceName CURRENT = new ChoiceName("current()", "", -1);

    public ChoiceName {
        // Interned, because it is compared with a row's table name each time that the choice is read.
        table = table.intern();
    }
}
