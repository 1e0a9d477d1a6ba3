package dev.xshred.database.catalog;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table as the database has it.
 *
 * @param indexes only those on plain columns that cover every row
 * @param references its foreign keys
 * @param referrers the tables whose foreign keys refer to it
 * @param privileges which of SELECT, INSERT, UPDATE, DELETE and the dialect's extra ones the login holds
 */
public record StoredTable(
        Name name,
        List<StoredColumn> columns,
        List<Index> indexes,
        List<ForeignKey> references,
        List<Name> referrers,
        Set<String> privileges,
        Traits traits) {

    public record Name(String schema, String table) {
        @Override
        public String toString() {
            return schema + "." + table;
        }
    }

    public record Index(List<String> columns, boolean unique) {}

    /**
     * @param referred the columns there, in the order of its own
     * @param deferred whether it is checked only at the commit
     */
    public record ForeignKey(List<String> columns, Name table, List<String> referred, boolean deferred) {}

    /**
     * @param isGuarded whether rows must be inserted, and not copied, for the sake of a trigger or of row-level security
     * @param partitionKey empty unless the table is partitioned, and has an empty name for an expression
     */
    public record Traits(boolean isView, boolean isGuarded, List<String> partitionKey, List<Sequence> sequences) {
        public static final Traits PLAIN = new Traits(false, false, List.of(), List.of());
    }

    /**
     * One that fills a column, and does not notice the values that others store there.
     *
     * @param sql its qualified, quoted name
     * @param mayUse whether the login may insert a row that takes its value from it
     * @param maySet whether it may move it on
     */
    public record Sequence(String column, String sql, long last, boolean mayUse, boolean maySet) {}

    public StoredTable withReferences(List<ForeignKey> more) {
        return new StoredTable(
                name,
                columns,
                indexes,
                Stream.concat(references.stream(), more.stream()).toList(),
                referrers,
                privileges,
                traits);
    }

    public Optional<StoredColumn> column(String wanted) {
        return named(columns, StoredColumn::name, wanted);
    }

    /** The database's spelling of a contract's column names. */
    public List<String> spell(List<String> names) {
        return names.stream()
                .map(wanted -> column(wanted).map(StoredColumn::name).orElse(wanted))
                .toList();
    }

    public boolean hasUniqueKey(List<String> key) {
        Set<String> wanted = Set.copyOf(spell(key));
        return indexes.stream()
                .anyMatch(index -> index.unique() && Set.copyOf(index.columns()).equals(wanted));
    }

    public boolean hasIndexOn(List<String> names) {
        List<String> wanted = spell(names);
        return indexes.stream().anyMatch(index -> leads(wanted, index.columns()));
    }

    /** Whether an index on {@code indexed} starts with the wanted columns, in any order. */
    public static boolean leads(List<String> wanted, List<String> indexed) {
        return indexed.size() >= wanted.size()
                && indexed.subList(0, wanted.size()).containsAll(wanted);
    }

    /** The one with exactly this name or, failing that, the only one that differs in case alone. */
    static <T> Optional<T> named(List<T> candidates, Function<T, String> nameOf, String wanted) {
        List<T> alike = candidates.stream()
                .filter(candidate -> nameOf.apply(candidate).equalsIgnoreCase(wanted))
                .toList();
        return alike.stream()
                .filter(candidate ->
                        alike.size() == 1 || nameOf.apply(candidate).equals(wanted))
                .findFirst();
    }
}
