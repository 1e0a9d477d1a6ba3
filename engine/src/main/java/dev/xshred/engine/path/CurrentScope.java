package dev.xshred.engine.path;

import dev.xshred.engine.xml.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row's scope, with the node that {@code current()} gives. */
record CurrentScope(Scope row, Node current) implements Scope {
    @Override
    public List<Node> chosen(ChoiceName choice) {
        return choice.equals(ChoiceName.CURRENT) ? List.of(current) : row.chosen(choice);
    }

    @Override
    public Object identity(ChoiceName choice) {
        return choice.equals(ChoiceName.CURRENT) ? current : row.identity(choice);
    }

    @Override
    public @Nullable String key() {
        return row.key();
    }

    @Override
    public @Nullable String source(String column) {
        return row.source(column);
    }

    @Override
    public int position() {
        return row.position();
    }
}
