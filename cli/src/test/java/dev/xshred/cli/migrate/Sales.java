package dev.xshred.cli.migrate;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A contract to change, and its documents. */
final class Sales {
    private static final String CONTRACT = """
            {"xshred": 1, "name": "sales", "root": "/sale", "tables": {
              "sale": {"key": ["sale_no"], "columns": {
                "sale_no": {"from": "@no", "type": "int"},
                "ref": {"from": "@ref", "type": "text(10)"},
                "note": {"from": "@note", "type": "text(10)"},
                "qty": {"from": "@qty", "type": "text(5)"},
                "city": {"from": "ship/@city", "type": "text(20)"}}},
              "line": {"parent": "sale", "rows": "line", "key": ["sale_no", "sku"], "columns": {
                "sku": {"from": "@sku", "type": "text(10)"},
                "price": {"from": "@price", "type": "int"}}}}}""";

    final ObjectNode json = JsonMapper.shared().readTree(CONTRACT).asObject();

    static String sale(int number, String note, String... skus) {
        return "<sale no='%d' ref='R%d' note='%s' qty='%d' shop='S%d'><ship city='Oslo'/>%s</sale>"
                .formatted(
                        number,
                        number,
                        note,
                        number,
                        number,
                        Stream.of(skus)
                                .map(sku -> "<line sku='" + sku + "' price='5'/>")
                                .collect(Collectors.joining()));
    }

    ObjectNode table(String name) {
        return json.withObject("/tables/" + name);
    }

    ObjectNode column(String table, String name) {
        return table(table).withObject("/columns/" + name);
    }

    Sales add(String name, String from, String type) {
        column("sale", name).put("from", from).put("type", type);
        return this;
    }

    Sales retype(String name, String type) {
        column("sale", name).put("type", type);
        return this;
    }

    Sales remove(String name) {
        table("sale").withObject("/columns").remove(name);
        return this;
    }

    Sales rename(String name, String newName) {
        table("sale").withObject("/columns").set(newName, column("sale", name).put("was", name));
        return remove(name);
    }

    /** Call it last, since the others look for the table by its first name. */
    Sales renameRoot(String name) {
        json.withObject("/tables").set(name, table("sale").put("was", "sale")).remove("sale");
        table("line").put("parent", name);
        return this;
    }

    /** Splits the city off. */
    Sales split() {
        table("shipment")
                .put("parent", "sale")
                .put("rows", "ship")
                .set("key", table("sale").get("key"));
        column("shipment", "town").put("from", "@city").put("type", "text(20)");
        return remove("city");
    }

    Sales keyByRef() {
        table("sale").putArray("key").add("ref");
        if (!table("sale").has("id")) {
            table("line").putArray("key").add("ref").add("sku");
        }
        return this;
    }

    Sales withIds() {
        table("sale").put("id", "sale_id");
        table("line").put("id", "line_id").putArray("key").add("sale_id").add("sku");
        column("line", "added_at").put("audit", "inserted_at");
        return this;
    }
}
