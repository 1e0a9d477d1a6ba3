package dev.xshred.database.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Spelling;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import microsoft.sql.DateTimeOffset;
import org.jspecify.annotations.Nullable;

/**
 * Rows that already fit their columns, as bulk copy takes them. The driver encodes by the types that are declared here,
 * not by the table's, and silently coerces a value to them.
 */
final class BulkRows implements ISQLServerBulkData {
    /** Any length past 8,000 means (max). */
    private static final int UNLIMITED = Integer.MAX_VALUE;

    /** A day on which no zone changed its clocks. */
    private static final LocalDate QUIET_DAY = LocalDate.of(2001, 12, 12);

    /** Before it, an instant has another date in the driver's calendar. */
    private static final int FIRST_GREGORIAN_YEAR = 1584;

    /** White space between two tags, or markup in which that is something else. */
    private static final Pattern BLANK_TEXT = Pattern.compile(
            "(?<=>)([ \t\r\n]++)(?=<)|\\A<\\?.*?\\?>\\s*|<!--.*?-->|<!\\[CDATA\\[.*?]]>|<\\?.*?\\?>", Pattern.DOTALL);

    private static final Pattern DECLARATION = Pattern.compile("\\A\uFEFF?<\\?xml\\s[^>]*>\\s*");

    private record Wire(int type, int precision, int scale, UnaryOperator<Object> encoder) {
        Wire(int type, int precision, int scale) {
            this(type, precision, scale, UnaryOperator.identity());
        }
    }

    private final List<StoredColumn> columns;
    private final List<Wire> wires;
    private final List<Row> rows;
    private int current = -1;

    BulkRows(List<StoredColumn> columns, List<Row> rows) {
        this.columns = columns;
        this.wires = columns.stream().map(BulkRows::wire).toList();
        this.rows = rows;
    }

    /**
     * Whether the driver can encode a value. It takes dates through the JVM's time zone and the Julian calendar, which
     * lack the hour that summer time skips and ten days of 1582.
     */
    static boolean travelsIntact(@Nullable Object value) {
        if (value instanceof LocalDateTime moment) {
            return Timestamp.valueOf(moment).toLocalDateTime().equals(moment);
        }
        if (value instanceof LocalDate day) {
            return java.sql.Date.valueOf(day).toLocalDate().equals(day);
        }
        return !(value instanceof OffsetDateTime moment) || moment.getYear() >= FIRST_GREGORIAN_YEAR;
    }

    private static Wire wire(StoredColumn column) {
        ColumnType type = column.knownType();
        String base = SqlServerTypes.base(column);
        int length = type.precision() == 0 ? UNLIMITED : type.precision();
        int scale = type.scale();
        return switch (type.kind()) {
            // The server converts to the column's code page. The driver would use the database's for a long text.
            case TEXT -> new Wire(Types.NVARCHAR, length, 0, Spelling::of);
            case XML -> new Wire(Types.NVARCHAR, UNLIMITED, 0, xml -> forXmlColumn((String) xml));
            case BOOLEAN -> new Wire(Types.BIT, 1, 0);
            case SMALLINT -> base.equals("tinyint") ? new Wire(Types.TINYINT, 3, 0) : new Wire(Types.SMALLINT, 5, 0);
            case INT -> new Wire(Types.INTEGER, 10, 0);
            case BIGINT -> new Wire(Types.BIGINT, 19, 0);
            case DECIMAL -> new Wire(base.equals("numeric") ? Types.NUMERIC : Types.DECIMAL, length, scale);
            case DOUBLE -> base.equals("real") ? new Wire(Types.REAL, 24, 0) : new Wire(Types.DOUBLE, 53, 0);
            case DATE -> new Wire(Types.DATE, 0, 0);
            case TIME -> new Wire(Types.TIME, 0, scale, time -> Timestamp.valueOf(QUIET_DAY.atTime((LocalTime) time)));
            case TIMESTAMP -> new Wire(Types.TIMESTAMP, 0, scale, moment -> Timestamp.valueOf((LocalDateTime) moment));
            // Declared as TIMESTAMP_WITH_TIMEZONE, it would have its offset applied the wrong way.
            case TIMESTAMPTZ ->
                new Wire(microsoft.sql.Types.DATETIMEOFFSET, 0, scale, moment -> withOffset((OffsetDateTime) moment));
            case UUID -> new Wire(Types.CHAR, 36, 0, Object::toString);
            case BINARY -> new Wire(Types.VARBINARY, length, 0);
        };
    }

    private static DateTimeOffset withOffset(OffsetDateTime moment) {
        return DateTimeOffset.valueOf(
                Timestamp.from(moment.toInstant()), moment.getOffset().getTotalSeconds() / 60);
    }

    /**
     * An xml column drops a text that is all white space, unless one of its characters is a reference. It also drops the
     * declaration, and first refuses one that names another encoding than UTF-16, in which the text travels (error 9402).
     */
    static String forXmlColumn(String xml) {
        return BLANK_TEXT
                .matcher(DECLARATION.matcher(xml).replaceFirst(""))
                .replaceAll(match -> Matcher.quoteReplacement(keepBlank(match)));
    }

    private static String keepBlank(MatchResult match) {
        if (match.group(1) == null) {
            return match.group();
        }
        String blank = match.group(1).replace("\r\n", "\n").replace('\r', '\n');
        int last = blank.length() - 1;
        return blank.substring(0, last) + "&#" + (int) blank.charAt(last) + ";";
    }

    @Override
    public Set<Integer> getColumnOrdinals() {
        return IntStream.rangeClosed(1, columns.size()).boxed().collect(Collectors.toSet());
    }

    @Override
    public String getColumnName(int column) {
        return columns.get(column - 1).name();
    }

    @Override
    public int getColumnType(int column) {
        return wires.get(column - 1).type();
    }

    @Override
    public int getPrecision(int column) {
        return wires.get(column - 1).precision();
    }

    @Override
    public int getScale(int column) {
        return wires.get(column - 1).scale();
    }

    @Override
    public boolean next() {
        return ++current < rows.size();
    }

    @Override
    public @Nullable Object[] getRowData() {
        Row row = rows.get(current);
        @Nullable Object[] values = new Object[wires.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.get(i);
            values[i] = value == null ? null : wires.get(i).encoder().apply(value);
        }
        return values;
    }
}
