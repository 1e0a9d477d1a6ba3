package dev.xshred.database.sqlserver;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.load.LoaderSuite;
import dev.xshred.database.load.Shop;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.finding.Finding;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlServerLoaderTest extends LoaderSuite {
    private static final String VALUE = """
            {"xshred": 1, "root": "/v", "tables": {"v": {"key": ["id"], "columns": {
              "id": {"from": "@id", "type": "%s"}, "x": {"from": "x", "type": "%s", "trim": false}}}}}""";

    @RegisterExtension
    final TestSqlServer database = new TestSqlServer();

    @Override
    public TestDatabase database() {
        return database;
    }

    @Override
    public void dropOtherConnections() {
        database.query("SELECT session_id FROM sys.dm_exec_sessions"
                        + " WHERE database_id = DB_ID() AND session_id <> @@SPID AND is_user_process = 1")
                .forEach(session -> database.execute("KILL " + session));
    }

    @Override
    public ConnectionSettings newLogin() {
        return database.newLogin();
    }

    @Override
    public int lockWaits() {
        // Babelfish's sysprocesses calls every session that shares a lock blocked.
        String waits = database.isBabelfish()
                ? "SELECT pid FROM pg_catalog.pg_locks JOIN sys.dm_exec_sessions ON session_id = pid"
                        + " WHERE database_id = DB_ID() AND CAST(granted AS int) = 0"
                : "SELECT spid FROM sys.sysprocesses WHERE dbid = DB_ID() AND blocked <> 0";
        return database.query(waits).size();
    }

    /** Babelfish has no such permission, and hides no definition. */
    @Override
    public void grant(String statement) {
        if (!statement.startsWith("GRANT VIEW DEFINITION") || !database.isBabelfish()) {
            database.execute(statement);
        }
    }

    @Test
    @Override
    public void letsSeveralWritersStartTogetherAndFightOverTheSameKeys() {
        database.assumeServerHas("locks for UPDLOCK");
        super.letsSeveralWritersStartTogetherAndFightOverTheSameKeys();
    }

    @Test
    void fillsTablesMadeInADbasStyle() {
        database.execute(
                "CREATE TABLE Orders (Order_Id int IDENTITY PRIMARY KEY, Note varchar(5) NOT NULL DEFAULT 0,"
                        + " Created datetime NOT NULL DEFAULT GETDATE(), Twice AS Order_Id * 2)",
                "CREATE TABLE Line (Id int IDENTITY PRIMARY KEY, Order_Id int NOT NULL, Line_No tinyint NOT NULL,"
                        + " Sku char(4) NOT NULL DEFAULT 'none', UNIQUE (Order_Id, Line_No),"
                        + " FOREIGN KEY (Order_Id) REFERENCES Orders (Order_Id) ON DELETE CASCADE)");
        Shop shop = shop();

        shop.load("a", order(50, "x", line(1, "pen"), line(255, "gone")));
        shop.load("a", order(50, "007", line(1, "ink"), "<line no='2'/>"));
        shop.load("b", "<order id='60'/>");

        assertThat(database.query("SELECT Order_Id, Note, Twice FROM Orders ORDER BY 1"))
                .containsExactly("50|007|100", "60|0|120");
        assertThat(shop.rows("Line")).containsExactly("1|50|1|ink ", "3|50|2|none");
        assertThat(shop.load("c", order(70, "x", line(300, "pen"))).findings())
                .extracting(Finding::code)
                .containsExactly("out_of_range");
    }

    @Test
    void keepsANullInANullableColumnThatHasADefault() {
        database.execute("CREATE TABLE v (id int PRIMARY KEY, x int DEFAULT 5, unmapped int DEFAULT 6)");

        shop(VALUE.formatted("int", "int")).load("a", "<v id='1'/>");

        assertThat(shop().rows("v")).containsExactly("1|null|6");
    }

    @Test
    void goesOnAfterARefusedInsertIntoAnIdentityColumn() {
        database.execute(
                "CREATE TABLE orders (order_id bigint IDENTITY PRIMARY KEY, note varchar(20) NOT NULL DEFAULT 'none' CHECK (note <> 'bad'))",
                "CREATE TABLE contact (order_id bigint, contact_id int IDENTITY PRIMARY KEY, name varchar(20) NOT NULL DEFAULT 'none')");
        Shop shop = shop();

        assertThat(shop.write(
                        shop.next("a", order(5, "bad")), shop.next("b", "<order id='6'><contact id='9'/></order>")))
                .containsExactly(REJECTED, LOADED);
        assertThat(shop.rows("contact")).containsExactly("6|9|none");
    }

    @Test
    void rejectsACodeThatALookupTableLacks() {
        database.execute(
                "CREATE TABLE codes (code int PRIMARY KEY)",
                "INSERT INTO codes VALUES (1)",
                "CREATE TABLE v (id int PRIMARY KEY, x int, CONSTRAINT fk_code FOREIGN KEY (x) REFERENCES codes (code))");
        Shop shop = shop(VALUE.formatted("int", "int"));
        shop.load("a", value(1, "1"));

        assertThat(shop.load("a", value(1, "2")).findings().toString()).contains("fk_code");
        assertThat(shop.rows("v")).containsExactly("1|1");
    }

    @Test
    void checksForeignKeysOfNewDocumentsAndLeavesThemTrusted() {
        database.execute(
                "CREATE TABLE codes (code int PRIMARY KEY)",
                "CREATE TABLE v (id int PRIMARY KEY, x int, FOREIGN KEY (x) REFERENCES codes (code))");

        assertThat(shop(VALUE.formatted("int", "int")).load("a", value(1, "2")).result())
                .isEqualTo(REJECTED);
        assertThat(database.query("SELECT is_not_trusted FROM sys.foreign_keys"))
                .containsExactly("0");
    }

    @Test
    void firesTriggersOnlyForRowsThatDiffer() {
        Shop shop = shop();
        shop.load("a", order(1, "x", line(1, "pen"), line(2, "ink"), line(3, "nib")));
        database.execute(
                "CREATE TABLE seen (line_no int)",
                "CREATE TRIGGER note_line ON line AFTER UPDATE AS INSERT INTO seen SELECT line_no FROM inserted");

        shop.load("a", order(1, "x", line(1, "pen"), line(2, "INK"), line(3, "nib")));

        assertThat(shop.rows("seen")).containsExactly("2");
    }

    @Test
    void firesTriggersForNewDocumentsAndRejectsWhatTheyRefuseWithoutQuotingIt() {
        Shop shop = shop();
        shop.loader().start();
        database.execute("CREATE TRIGGER vet ON orders AFTER INSERT AS"
                + " IF EXISTS (SELECT 1 FROM inserted WHERE note = 'secret') THROW 50001, 'no secret', 1");

        assertThat(shop.load("a", order(1, "secret")).findings().toString())
                .contains("trigger")
                .doesNotContain("secret");
        assertThat(shop.load("b", order(2, "x")).result()).isEqualTo(LOADED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT ", "SELECT 1 FROM ", "SELECT 1 AS a "})
    void quotesNothingOfAStatementThatATriggerBuilt(String start) {
        Shop shop = shop();
        shop.loader().start();
        database.execute("CREATE TRIGGER vet ON orders AFTER INSERT AS BEGIN DECLARE @sql nvarchar(200);"
                + " SELECT @sql = '" + start + "' + note FROM inserted; EXEC (@sql) END");

        assertThatThrownBy(() -> shop.load("a", order(1, "secret")))
                .hasMessageContaining("error ")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void followsTheNewSpellingOfAKeyThatTheDatabaseHoldsEqual() {
        database.execute("CREATE TABLE orders (order_id varchar(9) COLLATE Latin1_General_CI_AS PRIMARY KEY)");

        assertFollowsTheSpellingOfKeys();
    }

    @Test
    void tellsSourceKeysAndValuesApartByCaseAndByATrailingSpace() {
        Shop shop = shop(VALUE.formatted("int", "text"));

        shop.write(shop.next("k", value(1, "a")), shop.next("K", value(2, "a")));
        shop.write(shop.next("k", value(1, "a ")), shop.next("K", value(2, "A")));

        assertThat(shop.rows("v")).containsExactly("1|a ", "2|A");
    }

    @Test
    void keepsKeysThatDifferInCaseApartInItsOwnTables() {
        database.assumeServerHas("foreign keys on a text with a collation of its own");
        Shop shop = shop(VALUE.formatted("text(5)", "int"));

        assertThat(shop.write(shop.next("a", value("a", "1")), shop.next("b", value("A", "2"))))
                .containsExactly(LOADED, LOADED);
    }

    @Test
    void linksItsOwnTablesByATextKey() {
        Shop shop = shop(Shop.CONTRACT.replace("\"bigint\"", "\"text(9)\""));

        shop.load("a", order(1, "x", line(1, "pen")));
        shop.load("a", order(1, "x", line(2, "ink")));

        assertThat(shop.rows("line")).containsExactly("1|2|ink");
    }

    @Test
    void findsMoreKeysThanOneStatementTakes() {
        Shop shop = shop(VALUE.formatted("int", "int"));
        for (String x : List.of("1", "2")) {
            shop.write(IntStream.range(0, 600)
                    .mapToObj(id -> shop.next("k" + id, value(id, x)))
                    .toArray(Incoming[]::new));
        }

        assertThat(database.query("SELECT COUNT(*), MIN(x) FROM v")).containsExactly("600|2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int           | tinyint           | 255                       | 255                             | 300
            int           | bit               | 1                         | 1                               | 2
            decimal(19,5) | money             | -12.3456                  | -12.3456                        | 1.00005
            decimal(19,4) | smallmoney        | 214748.3647               | 214748.3647                     | 214748.3648
            decimal(9,2)  | numeric(4,0)      | 2                         | 2                               | 1.55
            double        | real              | 0.1                       | 0.1                             | 0.123456789
            double        | float             | -1e300                    | -1.0E300                        | NaN
            text          | varchar(3)        | é€x                       | é€x                             | Ж
            text          | varchar(max)      | é€                        | é€                              | 𝄞
            text          | text              | é€                        | é€                              | Ж
            text          | char(3)           | ab                        | 'ab '                           | abcd
            text          | nvarchar(2)       | 𝄞                         | 𝄞                               | 𝄞x
            text          | varchar(4) COLLATE Japanese_CI_AS | 日本      | 日本                            | 日本語
            binary        | binary(2)         | AP8=                      | 00FF                            | AA==
            timestamp     | datetime          | 2024-12-31T23:59:59.997   | 2024-12-31 23:59:59.997         | 2024-12-31T23:59:59.999
            timestamp     | smalldatetime     | 2024-03-05T10:01:00       | 2024-03-05 10:01:00.0           | 2024-03-05T10:01:10
            timestamptz   | datetimeoffset(2) | 2024-01-01T10:00:00.05+02:00 | 2024-01-01 10:00:00.05 +02:00 | 2024-01-01T10:00:00.001Z
            uuid          | uniqueidentifier  | 00112233-4455-6677-8899-aabbccddeeff | 00112233-4455-6677-8899-AABBCCDDEEFF | x
            """)
    void storesAValueExactlyInAnotherTypeOrRejectsIt(
            String given, String real, String good, String stored, String bad) {
        database.execute("CREATE TABLE v (id int PRIMARY KEY, x " + real + ")");
        Shop shop = shop(VALUE.formatted("int", given));

        List<Outcome.Result> results = shop.write(
                shop.next("a", value(1, good)),
                shop.next("b", "<v id='2'/>"),
                shop.next("b", value(2, good)),
                shop.next("c", value(3, bad)));

        assertThat(results).containsOnlyOnce(REJECTED);
        assertThat(shop.rows("v")).containsExactly("1|" + stored, "2|" + stored);
    }

    @ParameterizedTest
    @CsvSource({
        "text, char(5), ab",
        "int, tinyint, 200",
        "timestamp, datetime, 2024-03-05T10:01:02.003",
        "uuid, uniqueidentifier, 00112233-4455-6677-8899-aabbccddeeff",
        "binary, varbinary(9), AP8="
    })
    void findsAndDeletesADocumentByAKeyOfAnyType(String given, String real, String key) {
        database.execute("CREATE TABLE v (id " + real + " PRIMARY KEY, x int)");
        Shop shop = shop(VALUE.formatted(given, "int"));
        shop.load("a", value(key, "1"));

        assertThat(shop.load("a", value(key, "2")).result()).isEqualTo(LOADED);
        assertThat(shop.load("b", value(key, "3")).findings())
                .extracting(Finding::code)
                .containsExactly("key_taken");
        assertThat(database.query("SELECT x FROM v")).containsExactly("2");
    }

    @Test
    void keepsTheBlanksBetweenTheElementsOfAnXmlValue() {
        Shop shop = shop(VALUE.formatted("int", "xml").replace(", \"trim\": false", ""));

        shop.load("a", value(1, "<b>1</b> <b>Ж</b>"));
        shop.load("b", "<v id='2'/>");
        shop.load("b", value(2, "<b>1</b> <b>Ж</b>"));

        assertThat(database.query("SELECT x FROM v"))
                .hasSize(2)
                .allMatch(xml -> xml.matches("<x><b>1</b>( |&#x20;|&#32;)<b>Ж</b></x>"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/Berlin", "America/St_Johns", "Pacific/Apia"})
    void storesTimesAlikeInEveryZoneOfTheJvm(String zone) {
        List<String> times = List.of(
                "2024-03-31T02:30:00",
                "2024-03-10T02:30:00",
                "2011-12-30T12:00:00",
                "2024-10-27T02:30:00",
                "1582-10-10T00:00:01",
                "0001-01-01T00:00:00",
                "1890-01-01T10:00:00",
                "9999-12-31T23:59:59");
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            Shop shop = shop(VALUE.formatted("int", "timestamp"));
            IntStream.range(0, times.size()).forEach(i -> shop.load("k" + i, value(i, times.get(i))));
        } finally {
            TimeZone.setDefault(before);
        }

        assertThat(database.query("SELECT CAST(x AS varchar(40)) FROM v ORDER BY id"))
                .map(time -> time.substring(0, 19).replace(' ', 'T'))
                .isEqualTo(times);
    }

    @Test
    void noticesAColumnThatIsNarrowedWhileItRuns() {
        Shop shop = shop(VALUE.formatted("int", "decimal(9,3)"));
        shop.load("a", value(1, "1"));
        database.execute("ALTER TABLE v DROP COLUMN x", "ALTER TABLE v ADD x decimal(9,1)");

        assertThat(shop.load("b", value(2, "1.25")).findings())
                .extracting(Finding::code)
                .containsExactly("too_precise");
    }

    @Test
    void asksForTheRightToKeepIdentityValuesAndToReadDefaults() {
        database.assumeServerHas("the ALTER and VIEW DEFINITION permissions");
        database.execute("CREATE TABLE v (id int IDENTITY PRIMARY KEY, x int NOT NULL DEFAULT 1)");
        ConnectionSettings login = newLogin();
        database.execute("GRANT SELECT, INSERT, UPDATE ON v TO " + login.user());
        Mapping mapping = Mapping.of(Contracts.load(VALUE.formatted("int", "int")));

        assertThatThrownBy(shop(mapping, TargetSettings.defaults("v"), login).loader()::start)
                .hasMessageContaining("GRANT ALTER, VIEW DEFINITION ON dbo.v");
    }

    @Test
    void refusesAnIndexThatDiscardsRows() {
        database.assumeServerHas("IGNORE_DUP_KEY");
        database.execute("CREATE TABLE v (id int PRIMARY KEY, x int UNIQUE WITH (IGNORE_DUP_KEY = ON))");

        assertThatThrownBy(shop(VALUE.formatted("int", "int")).loader()::start).hasMessageContaining("IGNORE_DUP_KEY");
    }

    private static String value(Object id, String x) {
        return "<v id='" + id + "'><x>" + x + "</x></v>";
    }

    @ParameterizedTest
    @CsvSource({"1", "3"})
    void namesTheTriggerThatRefusedAndKeepsItsWordsAsTheValue(int documents) {
        Shop shop = shop();
        shop.loader().start();
        database.execute(
                "CREATE TRIGGER sku_check ON line AFTER INSERT AS IF EXISTS (SELECT 1 FROM inserted WHERE sku = 'secret') THROW 50001, 'no secret', 1");

        Finding refused = shop.loader()
                .fitAndWrite(IntStream.range(0, documents)
                        .mapToObj(id -> shop.next("k" + id, order(id, "x", line(1, id == 0 ? "secret" : "pen"))))
                        .toList())
                .get(0)
                .findings()
                .get(0);

        assertThat(refused.toString())
                .contains("refused in line", "the trigger is sku_check on line")
                .doesNotContain("secret");
        assertThat(refused.value()).isEqualTo("no secret");
    }
}
