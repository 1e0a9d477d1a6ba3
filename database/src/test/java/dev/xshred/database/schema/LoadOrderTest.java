package dev.xshred.database.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadOrderTest {
    @Test
    void putsParentsFirstThenTheHeavierTableThenTheName() {
        Layout layout = new Layout(List.of(
                table("root", null),
                table("b", "root"),
                table("a", "root"),
                table("heavy", "root"),
                table("leaf", "heavy")));

        List<LoadOrder.Step> steps =
                LoadOrder.of(layout, StoredSchema.empty(null)).steps();

        // Every row is 24 bytes of overhead and a bigint.
        assertThat(steps)
                .extracting(step -> step.table().name() + " " + step.ownWeight() + " " + step.movementWeight())
                .containsExactly("root 32 288", "heavy 32 96", "a 32 32", "b 32 32", "leaf 32 32");
    }

    private static Table table(String name, String parent) {
        Column id = new Column("id", ColumnType.of(Kind.BIGINT), true, Leniency.STRICT);
        Link link = parent == null ? null : new Link(parent, List.of("id"));
        return new Table(name, List.of(id), List.of("id"), link);
    }
}
