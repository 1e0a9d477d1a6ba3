package dev.xshred.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** What xshred 0.1.0 stored. The README in the resources' folder {@code format-1} tells each document's history. */
public final class FormatOneFiles {
    private static final Pattern REPEAT = Pattern.compile("\\{(\\w)\\*(\\d+)}");

    private FormatOneFiles() {}

    public static String contract() {
        return text("contract.json");
    }

    /** One of the lists in a JSON file. */
    public static List<Map<String, Object>> list(String file, String name) {
        return lists(text(file)).get(name);
    }

    /** Creates and fills the tables and the ledger. */
    public static void installTarget(TestDatabase database) {
        database.execute(
                text(database.settings().dialect().name() + ".sql").strip().split(";"));
        database.execute("ALTER TABLE orders ADD CONSTRAINT no_refuse CHECK (note <> 'refuse')");
        lists(text("target.json").replace("{schema}", database.schema()))
                .forEach((table, rows) -> rows.forEach(row -> insert(database, table, row)));
    }

    public static void insert(TestDatabase database, String table, Map<String, Object> row) {
        String sql = "INSERT INTO " + table + " (" + String.join(", ", row.keySet()) + ") VALUES ("
                + String.join(", ", Collections.nCopies(row.size(), "?")) + ")";
        try (PreparedStatement statement = database.connection().prepareStatement(sql)) {
            int index = 0;
            for (Map.Entry<String, Object> cell : row.entrySet()) {
                statement.setObject(++index, typed(table, cell.getKey(), cell.getValue()));
            }
            statement.execute();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object typed(String table, String column, Object value) {
        if (column.endsWith("_at")) {
            return OffsetDateTime.parse((String) value);
        }
        return table.equals("xshred_documents") && column.equals("xml") ? ((String) value).getBytes(UTF_8) : value;
    }

    private static Map<String, List<Map<String, Object>>> lists(String json) {
        return JsonMapper.shared().readValue(json, new TypeReference<>() {});
    }

    private static String text(String file) {
        try (InputStream in = FormatOneFiles.class.getResourceAsStream("/format-1/" + file)) {
            return REPEAT.matcher(new String(in.readAllBytes(), UTF_8))
                    .replaceAll(match -> match.group(1).repeat(Integer.parseInt(match.group(2))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
