package dev.xshred.engine.path;

/**
 * Says which choice {@code $name} stands for.
 *
 * @param table the table whose rows it is made for
 * @param slot its place among that table's choices
 */
public record ChoiceName(String name, String table, int slot) {
    public ChoiceName {
        // It is compared with a row's table each time that the choice is read.
        table = table.intern();
    }
}
