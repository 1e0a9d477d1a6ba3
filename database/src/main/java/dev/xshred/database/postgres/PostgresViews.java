package dev.xshred.database.postgres;

import dev.xshred.database.dialect.SourceColumn.Base;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows a column through views. Only their stored queries say where it comes from. */
final class PostgresViews {
    private static final String RULE = """
            SELECT a.attnum, r.ev_action::text
            FROM pg_class v
            JOIN pg_attribute a ON a.attrelid = v.oid
            JOIN pg_rewrite r ON r.ev_class = v.oid AND r.rulename = '_RETURN'
            WHERE v.oid = ?::regclass AND a.attname = ? AND v.relkind = 'v'""";

    private static final String COLUMN_NAME =
            "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND attnum = ?::int";

    /** The query is the outermost node, and its own columns lie one deeper. */
    private static final int DEPTH_OF_COLUMNS = 2;

    private PostgresViews() {}

    /**
     * The table's column behind any views; null if one of them computes it. That table is named by its OID, since the
     * login may have no right to look into its schema.
     */
    static @Nullable Base behind(Connection connection, Base column) throws SQLException {
        Matcher source;
        try (PreparedStatement statement = PostgresVersions.prepare(connection, RULE, column);
                ResultSet view = statement.executeQuery()) {
            if (!view.next()) {
                return column;
            }
            source = Pattern.compile(" :resno " + view.getInt(1)
                            + " :resname \\S+ :ressortgroupref \\d+ :resorigtbl ([1-9]\\d*) :resorigcol (\\d+)")
                    .matcher(withoutInnerNodes(view.getString(2)));
        }
        if (!source.find()) {
            return null;
        }
        String table = source.group(1);
        try (PreparedStatement statement =
                        PostgresVersions.prepare(connection, COLUMN_NAME, new Base(table, source.group(2)));
                ResultSet base = statement.executeQuery()) {
            return base.next() ? behind(connection, new Base(table, base.getString(1))) : null;
        }
    }

    /** Subqueries and aggregates number columns of their own. An escaped character, as in a name, becomes a dash. */
    private static String withoutInnerNodes(String tree) {
        StringBuilder kept = new StringBuilder();
        int depth = 0;
        for (char next : tree.replaceAll("(?s)\\\\.", "-").toCharArray()) {
            depth += next == '{' ? 1 : next == '}' ? -1 : 0;
            if (depth <= DEPTH_OF_COLUMNS) {
                kept.append(next);
            }
        }
        return kept.toString();
    }
}
