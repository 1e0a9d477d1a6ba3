package dev.xshred.database.migrate;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.schema.Ddl;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What a rebuild's new tables keep of the definitions of those in use. */
final class LiveModel implements Ddl.Model {
    private final Situation at;

    /** The contract's own, as the live tables have them, by the new table's name. */
    private final Map<String, List<Attachments.Part>> foreignKeys = new HashMap<>();

    LiveModel(Situation at, List<Successor> successors) throws SQLException {
        this.at = at;
        for (Successor successor : successors) {
            foreignKeys.put(successor.table().name(), successor.ownForeignKeys(at));
        }
    }

    /** A DBA's choice of type holds for as long as the contract's type is the same. NOT NULL holds in any case. */
    @Override
    public Optional<StoredColumn> of(Table table, String name) {
        Table former = at.names.former(table).orElse(null);
        String formerName = at.names.former(table, name).orElse(null);
        StoredColumn real = at.real.of(table, name).orElse(null);
        if (former == null || real == null || name.equals(table.id())) {
            return Optional.ofNullable(formerName == null ? null : real);
        }
        Column column = table.column(name);
        Column old = formerName == null ? column : former.column(formerName);
        boolean inKey = Ddl.identifies(table, name);
        boolean wasInKey = formerName != null && Ddl.identifies(former, formerName);
        boolean nullable = real.nullable() || wasInKey;
        if (column.type().equals(old.type()) && Objects.equals(column.refers(), old.refers()) && inKey == wasInKey) {
            return Optional.of(real.with(name, nullable));
        }
        return Optional.of(new StoredColumn(
                name,
                at.database.target().typeName(column.type(), inKey ? TargetDialect.Use.KEY : TargetDialect.Use.VALUE),
                column.type(),
                null,
                nullable,
                Comparison.widens(old.type(), column.type()) ? real.fallback() : null,
                StoredColumn.Generation.NONE,
                StoredColumn.Narrowing.NONE));
    }

    /** A link to a parent is the same link after a change of key. Those to one shared table differ by their columns. */
    @Override
    public String actions(Table table, Link link) {
        Table referred = at.layout().table(link.table());
        StoredTable.Name leadsTo = at.real.of(referred).map(StoredTable::name).orElse(null);
        List<String> columns = link.columns().stream()
                .flatMap(name -> at.real.of(table, name).stream())
                .map(StoredColumn::name)
                .toList();
        return foreignKeys.getOrDefault(table.name(), List.of()).stream()
                .filter(key -> leadsTo != null && leadsTo.equals(key.referred()))
                .filter(key -> !referred.isShared()
                        || key.columns(at.real.of(table).orElseThrow()).equals(columns))
                .map(Attachments.Part::actions)
                .findFirst()
                .orElse("");
    }
}
