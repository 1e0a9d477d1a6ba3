package dev.xshred.database.babelfish;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.sqlserver.SqlServerAttachments;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class BabelfishAttachments extends SqlServerAttachments {
    /** It has grants only as PostgreSQL's lists, such as {@code {db_reader=rw/db_dbo}}. */
    private static final String ACCESS_LISTS = """
            SELECT CAST(NULL AS nvarchar(128)), CAST(relacl AS text) FROM pg_catalog.pg_class WHERE oid = OBJECT_ID(?) AND relacl IS NOT NULL
            UNION ALL SELECT CAST(attname AS nvarchar(128)), CAST(attacl AS text) FROM pg_catalog.pg_attribute WHERE attrelid = OBJECT_ID(?) AND attacl IS NOT NULL""";

    private static final Pattern ACCESS = Pattern.compile("[{,]([^=]*)=([^/]*)/([^,}]*)");
    private static final Map<String, String> ACCESS_LETTERS =
            Map.of("r", "SELECT", "a", "INSERT", "w", "UPDATE", "d", "DELETE", "x", "REFERENCES");

    BabelfishAttachments(TargetConnection database) {
        super(database);
    }

    /** It lacks two of the views. */
    @Override
    protected List<String> immovableQueries() {
        return super.immovableQueries().stream()
                .filter(sql -> !sql.contains("sys.security_predicates") && !sql.contains("sys.partitions"))
                .toList();
    }

    /** It adds the name that the table had, and a hash. */
    @Override
    protected String givenName(String index, StoredTable.Name table) {
        return index.replaceFirst(
                "(?i)(?<=.)((xshred_\\p{XDigit}{6}_.*)|" + Pattern.quote(table.table()) + ")?\\p{XDigit}{32}$", "");
    }

    private record AccessList(@Nullable String column, String text) {}

    @Override
    protected List<Attachments.Grant> grants(StoredTable.Name name) throws SQLException {
        String table = sql(name);
        Map<String, String> users = new HashMap<>(Map.of("", "public"));
        query.list(
                        "SELECT rolname, orig_username FROM sys.babelfish_authid_user_ext",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(user -> users.put(user.getKey(), dialect.quote(user.getValue())));
        List<Attachments.Grant> grants = new ArrayList<>();
        for (AccessList list :
                query.list(ACCESS_LISTS, row -> new AccessList(row.getString(1), row.getString(2)), table, table)) {
            ACCESS.matcher(list.text())
                    .results()
                    .filter(item -> !item.group(1).equals(item.group(3)) && users.containsKey(item.group(1)))
                    .forEach(item -> new TreeMap<>(ACCESS_LETTERS).forEach((letter, privilege) -> {
                        if (item.group(2).contains(letter)) {
                            grants.add(new Attachments.Grant(
                                    item.group(2).contains(letter + "*")
                                            ? Attachments.Grant.Form.WITH_GRANT_OPTION
                                            : Attachments.Grant.Form.GRANT,
                                    privilege,
                                    list.column(),
                                    users.getOrDefault(item.group(1), "")));
                        }
                    }));
        }
        return grants;
    }
}
