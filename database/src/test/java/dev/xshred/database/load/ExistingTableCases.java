package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Layout;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

interface ExistingTableCases extends Cases {
    String SALE = """
            {"xshred": 1, "root": "/sale", %s "tables": {"sale": {"key": ["id"], "columns": {
              "id": {"from": "@id", "type": "bigint"}, "name": {"from": "@name", "type": "text"},
              "qty": {"from": "@qty", "type": "bigint"}, "price": {"from": "@price", "type": "decimal(12,4)"},
              "sold": {"from": "@sold", "type": "time"}}}}}""";

    private void createNarrowSale() {
        database()
                .execute(
                        "CREATE TABLE sale (id int PRIMARY KEY, name varchar(3), qty smallint, price decimal(4,2), sold time(0))");
    }

    private TargetPlan plan(Layout layout, TargetSettings settings) throws SQLException {
        try (TargetConnection target = database().settings().openTarget()) {
            return TargetPlan.read(layout, settings, target);
        }
    }

    @Test
    default void rejectsWhatANarrowerColumnWouldCutOrRound() {
        createNarrowSale();
        Shop shop = shop(SALE.formatted(""));

        List<String> reasons = Stream.of(
                        "name='abcd'", "qty='70000'", "price='1.005'", "price='100'", "sold='10:00:00.5'")
                .map(value -> shop.load("a", "<sale id='1' " + value + "/>")
                        .findings()
                        .get(0))
                .map(finding -> finding.column() + " " + finding.code())
                .toList();
        shop.load("b", "<sale id='2' name='abc' qty='32767' price='99.99' sold='10:00:01'/>");

        assertThat(reasons)
                .containsExactly(
                        "name too_long",
                        "qty out_of_range",
                        "price too_precise",
                        "price out_of_range",
                        "sold too_precise");
        assertThat(shop.rows("sale")).containsExactly("2|abc|32767|99.99|10:00:01");
    }

    @Test
    default void fitsValuesToANarrowerColumnAsTheContractAllows() {
        createNarrowSale();
        Shop shop = shop(SALE.formatted("\"round\": true, \"on_too_long\": \"truncate\", \"on_invalid\": \"null\","));

        shop.load("a", "<sale id='1' name='abcd' qty='70000' price='1.005' sold='10:00:00.5'/>");

        assertThat(shop.rows("sale")).containsExactly("1|abc|null|1.01|10:00:01");
        assertThat(database().query("SELECT original_value FROM xshred_findings ORDER BY ordinal"))
                .containsExactly("abcd", "70000");
        assertThat(shop.load("b", "<sale id='3000000000'/>").result())
                .as("a key is never made null")
                .isEqualTo(REJECTED);
    }

    @Test
    default void roundsATimestampToItsOwnDayInADateColumn() {
        database().execute("CREATE TABLE sale (id int PRIMARY KEY, sold date)");
        Shop shop = shop(SALE.formatted("\"round\": true,").replace("\"time\"", "\"timestamp\""));

        shop.load("a", "<sale id='1' sold='2024-02-29T23:59:59'/>");

        assertThat(database().query("SELECT sold FROM sale")).containsExactly("2024-02-29");
    }

    @Test
    default void takesTheDefaultForANullInANotNullColumn() {
        database()
                .execute(
                        "CREATE TABLE sale (id int PRIMARY KEY, name varchar(9) NOT NULL DEFAULT 'none', qty int NOT NULL,"
                                + " price decimal(12,4) DEFAULT 5, sold time)");
        Shop shop = shop(SALE.formatted(""));
        String query = "SELECT id, name, price FROM sale ORDER BY id";

        shop.write(shop.next("a", "<sale id='1' qty='1'/>"), shop.next("b", "<sale id='2' qty='1' name='given'/>"));
        assertThat(database().query(query)).containsExactly("1|none|null", "2|given|null");

        shop.load("b", "<sale id='2' qty='1'/>");
        assertThat(database().query(query)).containsExactly("1|none|null", "2|none|null");
        assertThat(shop.load("c", "<sale id='3'/>").findings())
                .extracting(Finding::code)
                .containsExactly("required");
    }

    /** A column that gets another value each time, and never one that a document gives. */
    private String random(String column) {
        return column + " varchar(40) NOT NULL DEFAULT "
                + (database().settings().url().startsWith("jdbc:postgresql:")
                        ? "gen_random_uuid()::text"
                        : "CONVERT(varchar(40), NEWID())");
    }

    private Shop shopWithRandomDefaults() {
        database()
                .execute(
                        "CREATE TABLE orders (order_id bigint PRIMARY KEY, " + random("note") + ")",
                        "CREATE TABLE line (order_id bigint, line_no int CHECK (line_no > 0), " + random("sku")
                                + ", PRIMARY KEY (order_id, line_no))");
        return shop();
    }

    private List<String> notesAndSkus() {
        return Stream.of("SELECT note FROM orders ORDER BY order_id", "SELECT sku FROM line ORDER BY order_id, line_no")
                .flatMap(query -> database().query(query).stream())
                .toList();
    }

    @Test
    default void aNewVersionTakesAVaryingDefaultAndTheSameContentKeepsIt() {
        Shop shop = shopWithRandomDefaults();
        String bare = "<order id='1'><line no='1'/>" + line(2, "ink") + "</order>";
        shop.load("a", order(1, "given", line(1, "pen"), line(2, "cap")));

        shop.load("a", bare);
        List<String> defaults = notesAndSkus();
        assertThat(defaults).hasSize(3).doesNotContain("given", "pen").endsWith("ink");

        shop.write(shop.at(1, "a", bare));
        shop.load("a", bare);
        assertThat(notesAndSkus()).as("replayed, and sent again").isEqualTo(defaults);

        shop.load("a", bare.replace("ink", "nib"));
        List<String> renewed = notesAndSkus();
        assertThat(renewed).as("a null that stays null").doesNotContainAnyElementsOf(defaults);

        shop.write(shop.reread("a", bare.replace("ink", "nib")));
        assertThat(notesAndSkus()).as("loaded again").isEqualTo(renewed);
    }

    @Test
    default void aReplayOfTheLastGoodVersionKeepsAVaryingDefault() {
        Shop shop = shopWithRandomDefaults();
        shop.load("a", "<order id='1'/>");
        assertThat(shop.load("a", "<order id='one'/>").result()).isEqualTo(REJECTED);
        List<String> defaults = notesAndSkus();

        shop.write(shop.at(0, "a", "<order id='1'/>"));
        assertThat(notesAndSkus()).isEqualTo(defaults);

        shop.load("a", "<order id='1' />");
        assertThat(notesAndSkus()).doesNotContainAnyElementsOf(defaults);
    }

    @Test
    default void onlyTheNewVersionsOfABatchTakeAVaryingDefault() {
        Shop shop = shopWithRandomDefaults();
        shop.write(shop.next("a", "<order id='1'/>"), shop.next("b", order(2, "given")), shop.next("c", order(3, "x")));
        String first = notesAndSkus().get(0);

        // The refused one has the server try each document.
        assertThat(shop.write(
                        shop.next("a", "<order id='1'/>"),
                        shop.next("b", "<order id='2'/>"),
                        shop.next("c", "<order id='3'><line no='0'/></order>")))
                .containsExactly(LOADED, LOADED, REJECTED);

        assertThat(notesAndSkus()).startsWith(first).doesNotContain("given").endsWith("x");
    }

    @Test
    default void aSharedRowTakesAVaryingDefaultFromANewVersionOnly() {
        database().execute("CREATE TABLE buyer (code int PRIMARY KEY, name varchar(9), " + random("tag") + ")");
        Shop shop = shop("""
                {"xshred": 1, "root": "/sale",
                  "tables": {"sale": {"key": "id", "columns": {
                    "id": {"from": "@id", "type": "int"}, "code": {"from": "buyer", "refers": "buyer"}}}},
                  "shared": {"buyer": {"key": "code", "on_change": "update", "columns": {
                    "code": {"from": "@code", "type": "int"}, "name": {"from": "@name", "type": "text(9)"},
                    "tag": {"from": "@tag", "type": "text(40)"}}}}}""");
        String untagged = "<sale id='1'><buyer code='7' name='Ann'/></sale>";
        shop.load("a", "<sale id='1'><buyer code='7' name='Ann' tag='given'/></sale>");

        shop.load("a", untagged);
        List<String> defaults = shop.rows("buyer");
        shop.load("a", untagged);

        assertThat(shop.rows("buyer")).hasSize(1).isEqualTo(defaults).doesNotContain("7|Ann|given");
    }

    @Test
    default void listsEveryMismatchAndRefusesToStart() throws SQLException {
        database().execute("CREATE TABLE sale (id bigint PRIMARY KEY, name varchar(3), qty date, owner int NOT NULL)");
        Contract contract = Contracts.load(SALE.formatted(""));
        TargetSettings frozen = new TargetSettings(
                "shop", null, null, TargetSettings.Deletes.KEEP, TargetSettings.ExistingRows.REJECT, true, false);

        assertThat(plan(contract.layout(), frozen).mismatches())
                .extracting(mismatch -> mismatch.severity() + " " + mismatch.column())
                .containsExactlyInAnyOrder("NARROW name", "ERROR qty", "ERROR price", "ERROR sold", "ERROR owner");
        assertThatThrownBy(shop(contract.json(), frozen).loader()::start)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("sale.qty: the contract gives bigint and the column is date", "auto.evolve");
    }

    @Test
    default void createsNothingWhenToldNotTo() throws SQLException {
        TargetSettings settings = new TargetSettings(
                "shop", null, null, TargetSettings.Deletes.KEEP, TargetSettings.ExistingRows.REJECT, false, true);

        assertThatThrownBy(shop(Shop.CONTRACT, settings).loader()::start)
                .hasMessageContaining("orders: the table is missing");

        assertThat(plan(Contracts.load(Shop.CONTRACT).layout(), settings)
                        .schema()
                        .tables())
                .isEmpty();
    }

    @Test
    default void plansOnlyWhatIsMissingAndLeavesIndexesOnExistingTablesToTheDba() throws SQLException {
        Layout layout = Contracts.load(Shop.CONTRACT).layout();
        database()
                .execute(
                        "CREATE TABLE orders (order_id bigint PRIMARY KEY)",
                        "CREATE TABLE contact (order_id bigint NOT NULL, contact_id int PRIMARY KEY, name varchar(20))");

        shop().load("a", order(1, "x", contact(7, "Ann", "home")));

        List<String> left = plan(layout, TargetSettings.defaults("shop")).statements();
        assertThat(left).singleElement().asString().startsWith("CREATE INDEX").contains("contact", "order_id");
        database().execute(left.get(0));
        assertThat(plan(layout, TargetSettings.defaults("shop")).statements()).isEmpty();
        assertThat(database().query("SELECT note FROM orders")).containsExactly("x");
    }

    @Test
    default void refusesATableKeyedByPositionThatOthersRelyOn() {
        String byPosition = Shop.CONTRACT.replace("@no\"", "position()\"");
        shop(byPosition).loader().start();
        database()
                .execute("CREATE TABLE pick (o bigint, l int, FOREIGN KEY (o, l) REFERENCES line (order_id, line_no))");
        addColumn("line", "picked int");

        assertThatThrownBy(shop(byPosition).loader()::start)
                .hasMessageContainingAll("unmapped columns [picked]", ".pick]", "stable_positions");

        Shop stable = shop(byPosition.replace("\"rows\": \"line\"", "\"stable_positions\": true, \"rows\": \"line\""));
        assertThat(stable.load("a", order(1, "x", line(1, "pen"))).result()).isEqualTo(LOADED);
    }

    @Test
    default void followsForeignKeysThatTheContractDoesNotKnow() throws SQLException {
        String contract = Shop.CONTRACT.replace(
                "\"name\": {", "\"line_no\": {\"from\": \"@name\", \"type\": \"int\"}, \"name\": {");
        shop(contract).loader().start();
        database()
                .execute("ALTER TABLE contact ADD FOREIGN KEY (order_id, line_no) REFERENCES line (order_id, line_no)");
        Shop shop = shop(contract);

        assertThat(shop.load("a", order(1, "x", line(1, "pen"), contact(7, "1")))
                        .result())
                .isEqualTo(LOADED);
        assertThat(shop.load("a", order(1, "x", line(2, "ink"), contact(7, "2")))
                        .result())
                .isEqualTo(LOADED);
        assertThat(shop.rows("line")).containsExactly("1|2|ink");

        database()
                .execute(
                        "DELETE FROM contact",
                        "DELETE FROM line",
                        "ALTER TABLE line ADD FOREIGN KEY (line_no) REFERENCES contact (contact_id)");
        assertThat(plan(Contracts.load(contract).layout(), TargetSettings.defaults("shop"))
                        .mismatches())
                .anySatisfy(mismatch -> assertThat(mismatch.message()).contains("contact <- line <- contact"));
    }

    @Test
    default void asksForAnAlterAfterALengthIsRaisedInTheContract() {
        shop().loader().start();

        Outcome outcome = shop(Shop.CONTRACT.replace("text(20)", "text(30)")).load("a", order(1, "x".repeat(21)));

        assertThat(outcome.findings().get(0).message()).contains("ALTER it to hold the contract's text(30)");
    }

    @Test
    default void refusesToAddAColumnThatLooksLikeAnUnmappedOne() {
        database().execute("CREATE TABLE orders (order_id bigint PRIMARY KEY, notes varchar(20))");
        assertThatThrownBy(() -> shop().loader().start())
                .hasMessageContainingAll("orders.note:", "nothing fills its notes", "ALTER TABLE");
        assertThatThrownBy(() -> database().query("SELECT note FROM orders")).isInstanceOf(IllegalStateException.class);
    }

    @Test
    default void namesAViewAsWhatItIs() {
        database()
                .execute(
                        "CREATE TABLE real_orders (order_id bigint PRIMARY KEY, note varchar(20))",
                        "CREATE VIEW orders AS SELECT order_id, note FROM real_orders");
        assertThatThrownBy(() -> shop().loader().start()).hasMessageContaining("orders is a view");
    }

    @Test
    default void goesOnWhenATableKeyedByPositionGainsAColumnThatFillsItself() {
        Shop shop = shop(Shop.CONTRACT.replace("@no\"", "position()\""));
        shop.load("a", Shop.order(1, "x", Shop.line(1, "pen")));
        String time = database()
                .settings()
                .dialect()
                .target()
                .typeName(ColumnType.of(ColumnType.Kind.TIMESTAMP), TargetDialect.Use.VALUE);
        addColumn("line", "loaded_at " + time + " DEFAULT CURRENT_TIMESTAMP");

        shop.load("b", Shop.order(2, "x", Shop.line(1, "ink")));

        assertThat(database().query("SELECT sku FROM line WHERE order_id = 2 AND loaded_at IS NOT NULL"))
                .containsExactly("ink");
    }
}
