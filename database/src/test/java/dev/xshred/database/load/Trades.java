package dev.xshred.database.load;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.engine.layout.ColumnType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A normalized schema that was made by hand, with its contract and its documents. Each method's SQL is portable. */
public record Trades(TestDatabase database) {
    public static final String CONTRACT = """
            {"xshred": 1, "root": "/trade",
             "shared": {
               "counterparty": {"key": "lei", "id": "counterparty_id", "on_change": "reject", "columns": {
                 "lei": {"from": "@lei", "type": "text(20)"}, "name": {"from": "@name", "type": "text(30)"}}},
               "currency": {"key": "iso", "id": "currency_id", "on_missing": "reject", "columns": {
                 "iso": {"from": ".", "type": "text(3)"}}}},
             "tables": {
               "trade": {"key": "uti", "id": "trade_id", "columns": {
                 "uti": {"from": "@uti", "type": "text(40)"},
                 "counterparty_id": {"from": "party", "refers": "counterparty"},
                 "updated_at": {"audit": "updated_at"}}},
               "leg": {"parent": "trade", "rows": "leg", "key": ["trade_id", "leg_ref"], "id": "leg_id", "columns": {
                 "leg_ref": {"from": "@ref", "type": "text(10)"},
                 "currency_id": {"from": "@ccy", "refers": "currency"},
                 "payer_id": {"from": "party", "refers": "counterparty"}}},
               "payment": {"parent": "leg", "rows": "pay", "key": ["leg_id", "pay_no"], "columns": {
                 "pay_no": {"from": "@no", "type": "int"}, "amount": {"from": ".", "type": "int"}}}}}""";

    public static String onChange(String policy) {
        return CONTRACT.replace("\"on_change\": \"reject\"", "\"on_change\": \"" + policy + "\"");
    }

    public static String trade(String uti, String... children) {
        return "<trade uti='" + uti + "'>" + String.join("", children) + "</trade>";
    }

    public static String party(String lei, String name) {
        return "<party lei='" + lei + "' name='" + name + "'/>";
    }

    /** @param amounts of its payments, which are numbered from 1 */
    public static String leg(String ref, String currency, int... amounts) {
        return "<leg ref='" + ref + "' ccy='" + currency + "'>"
                + IntStream.range(0, amounts.length)
                        .mapToObj(i -> "<pay no='" + (i + 1) + "'>" + amounts[i] + "</pay>")
                        .collect(Collectors.joining())
                + "</leg>";
    }

    public Trades withIdentities() {
        return create("bigint", database.settings().dialect().target().generatedId());
    }

    public Trades withUuids() {
        boolean isPostgres = database.settings().dialect().name().equals("postgresql");
        return isPostgres
                ? create("uuid", "uuid NOT NULL DEFAULT gen_random_uuid()")
                : create("uniqueidentifier", "uniqueidentifier NOT NULL DEFAULT NEWID()");
    }

    private Trades create(String type, String id) {
        TargetDialect dialect = database.settings().dialect().target();
        database.execute(
                "CREATE TABLE currency (currency_id " + id.replace("bigint", "int")
                        + " PRIMARY KEY, iso char(3) NOT NULL UNIQUE)",
                "INSERT INTO currency (iso) VALUES ('EUR'), ('USD')",
                "CREATE TABLE counterparty (counterparty_id " + id
                        + " PRIMARY KEY, lei varchar(20) NOT NULL UNIQUE, name varchar(30) NOT NULL)",
                "CREATE TABLE trade (trade_id " + id + " PRIMARY KEY, uti varchar(40) NOT NULL UNIQUE, counterparty_id "
                        + type + " REFERENCES counterparty (counterparty_id), updated_at "
                        + dialect.typeName(ColumnType.of(ColumnType.Kind.TIMESTAMP), TargetDialect.Use.VALUE)
                        + " NOT NULL)",
                "CREATE TABLE leg (leg_id " + id + " PRIMARY KEY, trade_id " + type
                        + " NOT NULL REFERENCES trade (trade_id), leg_ref varchar(10) NOT NULL," + " currency_id "
                        + type.replace("bigint", "int") + " REFERENCES currency (currency_id), payer_id " + type
                        + " REFERENCES counterparty (counterparty_id), UNIQUE (trade_id, leg_ref))",
                "CREATE TABLE payment (leg_id " + type
                        + " NOT NULL REFERENCES leg (leg_id), pay_no int NOT NULL, amount int CHECK (amount <> 13), PRIMARY KEY (leg_id, pay_no))");
        return this;
    }

    /** Each trade with its party, and each of its legs and payments. */
    public List<String> joined() {
        return database
                .query(
                        "SELECT t.uti, c.lei, l.leg_ref, y.iso, p.amount FROM trade t LEFT JOIN counterparty c ON c.counterparty_id = t.counterparty_id"
                                + " LEFT JOIN leg l ON l.trade_id = t.trade_id LEFT JOIN currency y ON y.currency_id = l.currency_id LEFT JOIN payment p ON p.leg_id = l.leg_id")
                .stream()
                .sorted()
                .toList();
    }

    public List<String> parties() {
        return database.query("SELECT lei, name FROM counterparty ORDER BY lei");
    }

    public List<String> ids() {
        return Stream.of(
                        "SELECT uti, trade_id FROM trade",
                        "SELECT trade_id, leg_ref, leg_id FROM leg",
                        "SELECT lei, counterparty_id FROM counterparty")
                .flatMap(query -> database.query(query).stream())
                .toList();
    }
}
