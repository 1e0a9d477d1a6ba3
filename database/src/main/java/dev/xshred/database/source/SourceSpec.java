package dev.xshred.database.source;

import dev.xshred.database.dialect.Mode;
import dev.xshred.engine.contract.SourceHints;
import dev.xshred.engine.document.Limits;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to read, and how. Made with {@link #table} or {@link #query}.
 *
 * @param sourceColumns what {@code $source} may read. Null for all of a query's columns, or a table's key and version
 */
public record SourceSpec(
        Relation relation,
        List<String> keyColumns,
        String xmlColumn,
        @Nullable List<String> sourceColumns,
        Versioning versioning,
        Selection selection,
        Bounds bounds) {

    public static final String TABLE = "table";
    public static final String QUERY = "query";
    public static final String KEY_COLUMN = "key.column";
    public static final String XML_COLUMN = "xml.column";
    public static final String SOURCE_COLUMNS = "source.columns";
    public static final String MODE = Mode.SETTING;
    public static final String VERSION_COLUMN = "version.column";
    public static final String VERSION_ZONE = "version.zone";
    public static final String VERSION_AFTER = "version.after";
    public static final String VALIDATE_VERSION = "validate.version";
    public static final String KEY_FROM = "key.from";
    public static final String KEY_TO = "key.to";

    /**
     * @param setting {@link #TABLE} or {@link #QUERY}
     * @param schema where a table without one is looked for first
     * @param listedIn a table with the same key columns. If there is one of that name, only its keys are read
     */
    public record Relation(
            String setting,
            String text,
            @Nullable String schema,
            @Nullable String listedIn) {
        public Relation(String setting, String text) {
            this(setting, text, null, null);
        }

        public boolean isQuery() {
            return setting.equals(QUERY);
        }
    }

    /**
     * @param column null in full mode
     * @param zone the zone in which a timestamp column without one is written
     * @param delay how far a timestamp ceiling stays behind the database's clock
     * @param validate whether to refuse a column that the catalog shows to be unsafe
     */
    public record Versioning(
            Mode mode, @Nullable String column, @Nullable ZoneId zone, Duration delay, boolean validate) {
        /** A statement takes its time a moment before other sessions can see that it runs. */
        public static final Duration DEFAULT_DELAY = Duration.ofMillis(250);

        public static final Versioning NONE = of(Mode.FULL, null);

        public static Versioning of(Mode mode, @Nullable String column) {
            return new Versioning(mode, column, null, DEFAULT_DELAY, true);
        }
    }

    /**
     * @param keyFrom the least value of the first key column, inclusive
     * @param keyTo its greatest, inclusive
     * @param limit the most rows that one poller reads
     * @param share which of {@code shares} equal parts of the keys to read, from 0
     */
    public record Selection(
            @Nullable String keyFrom, @Nullable String keyTo, long limit, int share, int shares) {
        public static final Selection ALL = new Selection(null, null, Long.MAX_VALUE, 0, 1);
    }

    /**
     * @param pageBytes a page ends with the document that takes it past this
     * @param documentBytes a larger document stays in the database, and its row is refused
     */
    public record Bounds(int pageRows, int pageBytes, int documentBytes, Duration timeout) {
        public static final Bounds DEFAULT =
                new Bounds(2_000, 8 * 1024 * 1024, Limits.DEFAULT.documentBytes(), Duration.ofMinutes(5));
    }

    /** All of a table or view, once. The name may have a schema, and quotes. */
    public static SourceSpec table(String name, List<String> keyColumns, String xmlColumn) {
        return of(new Relation(TABLE, name), keyColumns, xmlColumn);
    }

    /** All rows of a SELECT, once. */
    public static SourceSpec query(String select, List<String> keyColumns, String xmlColumn) {
        return of(new Relation(QUERY, select), keyColumns, xmlColumn);
    }

    private static SourceSpec of(Relation relation, List<String> keyColumns, String xmlColumn) {
        return new SourceSpec(
                relation, List.copyOf(keyColumns), xmlColumn, null, Versioning.NONE, Selection.ALL, Bounds.DEFAULT);
    }

    /** With what a contract says of its usual table. */
    public SourceSpec with(SourceHints hints) {
        return relation.isQuery()
                ? this
                : new SourceSpec(
                        new Relation(TABLE, relation.text(), hints.schema(), hints.listedIn()),
                        keyColumns,
                        xmlColumn,
                        sourceColumns,
                        versioning,
                        selection,
                        bounds);
    }

    public SourceSpec withSourceColumns(Collection<String> names) {
        return new SourceSpec(relation, keyColumns, xmlColumn, List.copyOf(names), versioning, selection, bounds);
    }

    public SourceSpec with(Versioning changed) {
        return new SourceSpec(relation, keyColumns, xmlColumn, sourceColumns, changed, selection, bounds);
    }

    public SourceSpec with(Selection changed) {
        return new SourceSpec(relation, keyColumns, xmlColumn, sourceColumns, versioning, changed, bounds);
    }

    public SourceSpec with(Bounds changed) {
        return new SourceSpec(relation, keyColumns, xmlColumn, sourceColumns, versioning, selection, changed);
    }

    public Mode mode() {
        return versioning.mode();
    }
}
