package dev.xshred.database.stored;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.load.Mapping;
import dev.xshred.database.load.StoredForm;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads documents' rows back from a contract's tables. It needs no right but SELECT. */
public final class StoredDocuments {
    private final Transactions transactions;
    private final Layout layout;
    private final StoredForm form;
    private final List<BoundTable> tables;
    private final Map<StoredColumn, Optional<Object>> defaults = new HashMap<>();

    /** @throws dev.xshred.database.SetupException if the tables do not match the contract */
    public StoredDocuments(Transactions transactions, TargetSettings settings, Mapping mapping) {
        this.transactions = transactions;
        this.layout = mapping.layout();
        // What the loader may not create is no fault here: a missing table or column is named when it is bound.
        TargetSettings lenient = new TargetSettings(
                settings.pipeline(), settings.schema(), settings.ledgerSchema(), settings.deletes(), true, true);
        this.form = transactions.run(database -> new StoredForm(
                mapping, TargetPlan.read(layout, lenient, database).requireReadable(), database.dialect()));
        this.tables = form.tables();
    }

    public StoredForm form() {
        return form;
    }

    /**
     * For each key of the root table, the rows of each table. The tables are read one after another, so a document
     * that is being written may come in two versions: only its entry, read before and after, can rule that out.
     */
    public List<List<List<Row>>> read(List<Row> rootKeys) {
        return transactions.run(database -> {
            List<List<List<Row>>> documents = rootKeys.stream()
                    .map(key -> tables.stream()
                            .<List<Row>>map(table -> new ArrayList<>())
                            .toList())
                    .toList();
            for (int i = 0; i < tables.size(); i++) {
                int index = i;
                BoundTable table = tables.get(i);
                database.lookUp(
                        tables.get(0).key(),
                        rootKeys,
                        keys -> rowsOf(database, table, keys),
                        found -> documents
                                .get(found.getInt(1))
                                .get(index)
                                .add(row(database, found, 2, table.columns())));
            }
            return documents;
        });
    }

    /** The same rows that the loader would replace: those below the root, without other programs' names. */
    private String rowsOf(TargetConnection database, BoundTable table, String keys) {
        List<BoundTable> downwards = new ArrayList<>(List.of(table));
        for (Link link = table.table().parent();
                link != null && layout.indexOf(link.table()) > 0;
                link = downwards.get(0).table().parent()) {
            downwards.add(0, tables.get(layout.indexOf(link.table())));
        }
        StringBuilder from = new StringBuilder(keys);
        StringBuilder names = new StringBuilder();
        for (int i = 0; i < downwards.size(); i++) {
            BoundTable joined = downwards.get(i);
            String alias = "t" + i;
            Link parent = joined.table().parent();
            List<StoredColumn> link = parent == null ? joined.key() : joined.columns(parent.columns());
            String belongs = i == 0
                    ? database.equalKeys(alias, link)
                    : database.equal(
                            alias, link, "t" + (i - 1), downwards.get(i - 1).key());
            from.append(
                    joined.stored()
                                    .hasIndexOn(link.stream()
                                            .map(StoredColumn::name)
                                            .toList())
                            ? " "
                                    + database.target()
                                            .joinByIndex(
                                                    joined.sql(), alias, database.list("", joined.columns()), belongs)
                            : " JOIN " + joined.sql() + " " + alias + " ON " + belongs);
            names.append(database.andHasFixedName(joined, alias));
        }
        return "SELECT " + TargetDialect.KEYS + ".n, "
                + database.list("t" + (downwards.size() - 1) + ".", table.columns()) + " FROM " + from + " WHERE 1 = 1"
                + names;
    }

    /** The key of every row of the root table, whoever owns it, in the table's order. The caller closes it. */
    public Spool documentKeys() {
        BoundTable root = tables.get(0);
        Spool keys = new Spool();
        return transactions.run(database -> {
            keys.clear();
            String columns = database.list("", root.key());
            database.query("SELECT " + columns + " FROM " + root.sql() + " ORDER BY " + columns, 0, found -> {
                String key = spell(row(database, found, 1, root.key()));
                if (key != null) {
                    keys.add(key);
                }
            });
            return keys;
        });
    }

    /** Those of these documents that have a root row. */
    public List<String> existing(List<String> documentKeys) {
        BoundTable root = tables.get(0);
        return transactions.run(database -> {
            List<String> existing = new ArrayList<>();
            database.lookUp(
                    root.key(),
                    documentKeys.stream().map(form::rootKey).toList(),
                    keys -> "SELECT " + TargetDialect.KEYS + ".n FROM " + keys + " JOIN " + root.sql() + " t ON "
                            + database.equalKeys("t", root.key()),
                    found -> existing.add(documentKeys.get(found.getInt(1))));
            return existing;
        });
    }

    /** What a column's default gives. Only for one that is constant. */
    public @Nullable Object defaultOf(StoredColumn column) {
        return defaults.computeIfAbsent(
                        column,
                        unknown -> transactions.run(database -> {
                            String sql =
                                    Objects.requireNonNull(column.fallback()).sql();
                            // A plain statement, since the default may hold a question mark.
                            try (var statement = database.jdbc().createStatement();
                                    ResultSet found = statement.executeQuery(
                                            "SELECT CAST(" + sql + " AS " + column.sqlType() + ")")) {
                                found.next();
                                return Optional.ofNullable(database.target().read(found, 1, column));
                            }
                        }))
                .orElse(null);
    }

    /** Null if a part is, which only a table without a primary key allows. */
    public static @Nullable String spell(Row key) {
        List<Object> parts = IntStream.range(0, key.size())
                .mapToObj(key::get)
                .filter(Objects::nonNull)
                .toList();
        return parts.size() == key.size() ? Keys.spell(parts) : null;
    }

    private static Row row(TargetConnection database, ResultSet found, int first, List<StoredColumn> columns)
            throws SQLException {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = database.target().read(found, first + i, columns.get(i));
        }
        return new Row(values);
    }
}
