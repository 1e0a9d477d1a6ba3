package dev.xshred.pipeline.verify;

import static dev.xshred.pipeline.verify.Library.LOOK;
import static dev.xshred.pipeline.verify.Library.REPAIR;
import static dev.xshred.pipeline.verify.Library.shelf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.TargetSettings.Deletes;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.Trades;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How tables are compared, repaired and erased on every database. A dialect's test is a short subclass. */
public abstract class VerifierSuite {
    private static final TargetSettings KEEP = TargetSettings.defaults("library");
    private static final TargetSettings APPLY = KEEP.with(Deletes.APPLY);
    private static final Verifier.Options PATIENT =
            new Verifier.Options(false, false, Duration.ofMinutes(1), null, true);

    protected abstract TestDatabase database();

    private Library library(TargetSettings settings, int shelves) {
        Library library = new Library(database(), Library.CONTRACT, settings);
        library.fill(shelves);
        return library;
    }

    @Test
    void findsAChangedCellADeletedRowAndAnExtraRowAndRestoresThem() {
        Library library = library(KEEP, 600);
        database()
                .execute(
                        "UPDATE book SET title = 't' WHERE book_no = 70",
                        "DELETE FROM loan WHERE book_no = 3000",
                        "INSERT INTO loan (book_no, reader) VALUES (5990, 'bob')");

        assertThat(library.report(PATIENT))
                .containsExactly(
                        "differing s300; loan 3000|ann: the row is missing",
                        "differing s599; loan 5990|bob: the row is extra",
                        "differing s7; book 70: title differs");
        assertThat(library.verify(REPAIR).allWell()).isTrue();
        assertThat(library.verify(LOOK).of(Verdict.SAME)).isEqualTo(600);
    }

    @Test
    void leavesOtherPeoplesRowsAlone() {
        Library library = library(APPLY, 2);
        new Library(database(), Library.CONTRACT, TargetSettings.defaults("annex")).put("s9", shelf(9, "z"));
        database()
                .execute(
                        "INSERT INTO mark (id, name, points) VALUES (1, 'theirs', 5)",
                        "INSERT INTO shelf (id) VALUES (77)",
                        "UPDATE shelf SET room = 'y' WHERE id = 9");

        Tally tally = library.verify(REPAIR);

        assertThat(library.found).isEmpty();
        assertThat(tally.strays()).isEqualTo(new Strays(1, List.of("77")));
        library.source.put("mine", shelf(9, "y"));
        assertThat(library.report(REPAIR)).containsExactly("missing mine -> REJECTED");
    }

    @Test
    void expectsWhatAnExistingTableMakesOfAValue() {
        database()
                .execute("CREATE TABLE shelf (id bigint PRIMARY KEY, room char(8) DEFAULT 'hall' NOT NULL,"
                        + " width decimal(5,1), remark varchar(9))");
        Library library = library(KEEP, 0);
        library.put("a", "<shelf id='1' width='1.26'/>");
        library.put("b", "<shelf id='2' room='attic'/>");
        library.put("c", "<shelf id='3' room='0123456789'/>");
        database().execute("UPDATE shelf SET remark = 'theirs'");

        assertThat(library.verify(LOOK).of(Verdict.REJECTED)).isEqualTo(1);
        assertThat(library.found).isEmpty();

        database().execute("UPDATE shelf SET room = 'attic'");
        assertThat(library.report(LOOK)).containsExactly("differing a; shelf 1: room differs");
    }

    @Test
    void findsNothingOnceANewVersionHasTakenAClocksDefault() {
        database()
                .execute("CREATE TABLE shelf (id bigint PRIMARY KEY, width decimal(5,1),"
                        + " room varchar(40) DEFAULT CAST(CURRENT_TIMESTAMP AS varchar(40)) NOT NULL)");
        Library library = library(KEEP, 0);
        library.put("a", "<shelf id='1' room='attic'/>");
        library.put("a", "<shelf id='1'/>");

        assertThat(database().query("SELECT room FROM shelf")).hasSize(1).doesNotContain("attic");
        assertThat(library.verify(LOOK).of(Verdict.SAME)).isEqualTo(1);
        assertThat(library.found).isEmpty();
    }

    @Test
    void booksRowsThatAnotherContractGaveAlike() {
        Library library = library(KEEP, 2);
        database().execute("UPDATE xshred_documents SET contract = 'former' WHERE source_key = 's1'");

        assertThat(library.verify(REPAIR).of(Verdict.UNBOOKED)).isEqualTo(1);

        assertThat(library.verify(LOOK).of(Verdict.SAME)).isEqualTo(2);
    }

    @Test
    void booksRowsThatAreOlderThanTheLedger() {
        Library library = library(KEEP, 2);
        database().execute("DELETE FROM xshred_documents", "UPDATE shelf SET room = 'b' WHERE id = 2");

        Tally tally = library.verify(REPAIR);

        assertThat(tally.of(Verdict.UNBOOKED)).isEqualTo(1);
        assertThat(library.found).containsExactly("differing s2; shelf 2: room differs -> REJECTED");
        assertThat(database().query("SELECT room FROM shelf")).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void comparesRowsThatWereKeptOnlyWhenTheyAreToBeReplaced() {
        Library library = library(KEEP.with(TargetSettings.ExistingRows.KEEP), 1);
        database().execute("DELETE FROM xshred_documents", "UPDATE shelf SET room = 'b'");

        assertThat(library.report(REPAIR)).containsExactly("differing s1; shelf 1: room differs -> MENDED");
        assertThat(library.verify(REPAIR).of(Verdict.EXISTING)).isOne();
        assertThat(database().query("SELECT room FROM shelf")).containsExactly("b");

        Library replacing = new Library(database(), Library.CONTRACT, KEEP.with(TargetSettings.ExistingRows.REPLACE));
        replacing.source.putAll(library.source);
        assertThat(replacing.verify(REPAIR).allWell()).isTrue();
        assertThat(database().query("SELECT room FROM shelf")).containsExactly("a");
    }

    @Test
    void notesADeleteAndRemovesTheRowsOnlyIfDeletesApply() {
        Library keeping = library(KEEP, 2);
        keeping.source.remove("s1");

        assertThat(keeping.report(REPAIR)).containsExactly("extra s1 -> MENDED");
        assertThat(keeping.report(LOOK)).isEmpty();
        assertThat(database().query("SELECT book_no FROM loan")).hasSize(2);

        Library applying = new Library(database(), Library.CONTRACT, APPLY);
        applying.source.putAll(keeping.source);
        assertThat(applying.report(REPAIR)).containsExactly("extra s1 -> MENDED");
        assertThat(database().query("SELECT book_no FROM loan")).containsExactly("20");
    }

    @Test
    void deletesNothingWhenMuchOfTheSourceSeemsGone() {
        Library library = library(APPLY, 3);
        library.source.keySet().retainAll(List.of("s1"));

        assertThat(library.report(new Verifier.Options(true, true, Duration.ZERO, null, true)))
                .isEmpty();
        assertThat(library.report(REPAIR)).containsExactly("extra s2 -> FAILED", "extra s3 -> FAILED");
        assertThat(library.verify(new Verifier.Options(true, false, Duration.ZERO, 2L, true))
                        .allWell())
                .isTrue();
        assertThat(database().query("SELECT id FROM shelf")).containsExactly("1");
    }

    @Test
    void keepsTheLastGoodRowsOfADocumentThatIsNowRejected() {
        Library library = library(KEEP, 1);
        library.source.put("s1", shelf(1, "far too long a name"));

        assertThat(library.report(REPAIR)).containsExactly("differing s1 -> REJECTED");
        assertThat(library.verify(LOOK).of(Verdict.REJECTED)).isEqualTo(1);
        assertThat(database().query("SELECT room FROM shelf")).containsExactly("a");
    }

    @Test
    void givesARowBackThatWasMovedToAnotherDocument() {
        Library library = library(KEEP, 600);
        database().execute("UPDATE book SET id = 99 WHERE book_no = 10");

        assertThat(library.verify(REPAIR).of(Difference.Result.MENDED)).isEqualTo(2);
        assertThat(database().query("SELECT id FROM book WHERE book_no = 10")).containsExactly("1");
    }

    @Test
    void takesNoWriteAfterItsReadingForADifference() {
        Library library = library(APPLY, 2);
        library.afterReading = () -> {
            library.put("s1", shelf(1, "b"));
            library.delete("s2");
            library.put("s3", shelf(3, "c"));
        };

        assertThat(library.report(REPAIR)).isEmpty();
        assertThat(database().query("SELECT room FROM shelf")).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void waitsForAPipelineThatIsBehind() {
        Library library = library(KEEP, 2);
        library.source.put("s1", shelf(1, "b"));
        library.source.remove("s2");
        library.source.put("s3", shelf(3, "c"));
        assertThat(library.report(LOOK))
                .containsExactly("differing s1; shelf 1: room differs", "missing s3", "extra s2");

        library.whileWaiting = () -> {
            library.write(List.of(library.read("s1"), library.read("s3")));
            library.delete("s2");
        };
        assertThat(library.report(PATIENT)).isEmpty();
    }

    @Test
    void neverRepairsOverANewerVersion() {
        Library library = library(KEEP, 1);
        library.source.put("s1", shelf(1, "b"));
        AtomicInteger version = new AtomicInteger();
        library.afterRereading = () -> library.put("s1", shelf(1, "v" + version.incrementAndGet()));

        assertThat(library.report(REPAIR)).containsExactly("changing s1");
        assertThat(database().query("SELECT room FROM shelf")).containsExactly("v1");
    }

    @Test
    void aReplayStillReachesARepairedDocumentButDoesNotUndoADelete() {
        Library library = library(APPLY, 2);
        List<Incoming.Direct> topic = List.of(library.read("s1"), library.read("s2"));
        library.write(topic);
        library.source.remove("s2");
        database().execute("UPDATE shelf SET room = 'x'");
        assertThat(library.verify(REPAIR).allWell()).isTrue();

        database().execute("UPDATE shelf SET room = 'x'");
        library.write(topic);

        assertThat(database().query("SELECT id, room FROM shelf")).containsExactly("1|a");
    }

    @Test
    void forgetsAllThatASourceRowEverLeft() {
        Library library = library(KEEP, 2);
        library.put("s1", shelf(5, "moved"));
        library.put("s1", shelf(5, "far too long a name"));
        library.put("s1 (other)", shelf(6, "a"));
        database().execute("INSERT INTO shelf (id) VALUES (77)");
        new Library(database(), Library.CONTRACT, TargetSettings.defaults("annex")).put("s9", shelf(9, "z"));

        try (Loader loader = library.loader()) {
            assertErased(loader.forget(Erasure.By.SOURCE_KEY, "s1"), 2, "5", "1");
            assertErased(loader.forget(Erasure.By.SOURCE_KEY, "s1"), 0);
            assertErased(loader.forget(Erasure.By.DOCUMENT_KEY, "6"), 1, "6");
            assertErased(loader.forget(Erasure.By.DOCUMENT_KEY, "77"), 0, "77");
            assertErased(loader.forget(Erasure.By.DOCUMENT_KEY, "no number"), 0);
            assertThatThrownBy(() -> loader.forget(Erasure.By.DOCUMENT_KEY, "9"))
                    .hasMessageContaining("annex");
        }

        assertThat(database().query("SELECT book_no FROM loan")).containsExactlyInAnyOrder("20", "90");
        assertThat(database().query("SELECT id FROM shelf")).containsExactlyInAnyOrder("2", "9");
        assertThat(database().query("SELECT source_key FROM xshred_documents")).containsExactlyInAnyOrder("s2", "s9");
        assertThat(database().query("SELECT source_key FROM xshred_findings")).isEmpty();
    }

    @Test
    void findsNoDifferenceInAValueOfAnyType() {
        String contract = """
                {"xshred": 1, "root": "/v", "tables": {"v": {"key": ["id", "at"], "columns": {
                  "id": {"from": "@id", "type": "uuid"}, "at": {"from": "@at", "type": "timestamptz"},
                  "b": {"from": "@b", "type": "boolean"}, "s": {"from": "@n", "type": "smallint"},
                  "l": {"from": "@n", "type": "bigint"}, "m": {"from": "@n", "type": "decimal(9,4)"},
                  "f": {"from": "@f", "type": "double"}, "d": {"from": "@d", "type": "date"},
                  "t": {"from": "@t", "type": "time"}, "ts": {"from": "@at", "type": "timestamp"},
                  "raw": {"from": "@raw", "type": "binary"}, "x": {"from": "x", "type": "xml"},
                  "txt": {"from": "x", "type": "text", "trim": false}}}}}""";
        Library library = new Library(database(), contract, KEEP);
        library.put("a", """
                <v id='0e984725-c51c-4bf4-9960-e1c80e27aba0' at='2024-03-31T02:30:00.123456+05:30' b='yes' n='7'
                   f='0.1' d='0001-01-01' t='23:59:59.999999' raw='AP8='><x a='"'> <y/>\u00e9\u6f22 </x></v>""");

        assertThat(library.verify(LOOK).of(Verdict.SAME))
                .as("%s", library.found)
                .isEqualTo(1);
    }

    private static void assertErased(Erasure erased, int entries, String... documents) {
        assertThat(erased.documentKeys()).containsExactly(documents);
        assertThat(erased.entries()).hasSize(entries);
    }

    @Test
    void documentsThatAreLargerInTheTablesThanABatchAreComparedInParts() {
        Library library = new Library(database(), Library.CONTRACT, KEEP, 20_000);
        library.fill(12);
        String books = IntStream.range(1000, 1200)
                .mapToObj(no -> "<book no='" + no + "'/>")
                .collect(Collectors.joining());
        library.put("s11", "<shelf id='11'>" + books + "</shelf>");
        library.source.put("s11", shelf(11, "a"));
        library.source.put("s2", shelf(2, "b"));

        Tally tally = library.verify(Library.LOOK);

        assertThat(library.found)
                .map(line -> line.split(";", -1)[0].split(" ", -1)[1])
                .containsExactly("s11", "s2");
        assertThat(tally.read()).isEqualTo(12);
    }

    @Test
    void longValuesAreComparedWhole() {
        Library library = new Library(database(), Library.CONTRACT.replaceFirst("text\\(10\\)", "text"), KEEP);
        String room = "r".repeat(40_000);
        library.put("s1", shelf(1, room));
        library.put("s2", shelf(2, "short"));
        library.put("s3", shelf(3, room));
        assertThat(library.report(Library.LOOK)).isEmpty();

        library.source.put("s3", shelf(3, room + "s"));

        assertThat(library.report(Library.LOOK)).singleElement().asString().contains(" s3; ", "room");
    }

    @Test
    void comparesIdsByTheKeysThatTheyStandFor() {
        new Trades(database()).withIdentities();
        Library library = new Library(database(), Trades.CONTRACT, TargetSettings.defaults("trades"));
        library.put("1", Trades.trade("T1", Trades.party("A", "Acme"), Trades.leg("a", "EUR", 1, 2)));
        library.put("2", Trades.trade("T2", Trades.party("B", "Bank"), Trades.leg("a", "EUR", 3)));
        library.put("3", Trades.trade("T3", "<party lei='B'/>"));
        assertThat(library.report(Library.LOOK)).isEmpty();
        database().execute("UPDATE leg SET currency_id = 2 WHERE leg_id = 1", "DELETE FROM payment WHERE amount = 2");

        assertThat(library.report(Library.REPAIR))
                .containsExactly(
                        "differing 1; leg T1|a: currency_id differs; payment T1\\|a|2: the row is missing -> MENDED");
        database().execute("UPDATE counterparty SET name = 'Edited' WHERE lei = 'B'");
        assertThat(library.report(Library.LOOK)).containsExactly("differing 2; counterparty B: name differs");
    }

    @Test
    void aSkippedRowIsMissingOnlyOnceItsKeyIsFree() {
        Library library = new Library(
                database(),
                Library.CONTRACT.replace("\"book\": {", "\"book\": {\"on_taken\": \"skip\", "),
                TargetSettings.defaults("library"));
        library.put("s1", Library.shelf(1, "a"));
        library.put("s2", "<shelf id='2'><book no='10' title='U'><loan>bo</loan></book></shelf>");
        assertThat(library.report(Library.LOOK)).isEmpty();

        library.put("s1", "<shelf id='1'/>");

        assertThat(library.report(Library.REPAIR))
                .singleElement()
                .asString()
                .startsWith("differing s2; book 10: the row is missing")
                .endsWith("MENDED");
    }

    @Test
    void comparesEachKindWithItsOwnTables() {
        String box = """
         {"xshred": 1, "root": "/box", "tables": {"box": {"key": "id", "columns": {
           "id": {"from": "@id", "type": "int"}, "label": {"from": "@label", "type": "text(9)"}}}}}""";
        Library library =
                new Library(database(), "[" + Library.CONTRACT + "," + box + "]", TargetSettings.defaults("library"));
        library.put("s", Library.shelf(1, "a"));
        library.put("b", "<box id='1' label='x'/>");
        database().execute("UPDATE box SET label = 'y'", "INSERT INTO box VALUES (2, 'theirs')");

        assertThat(library.verify(Library.LOOK).strays()).isEqualTo(new Strays(1, List.of("2")));
        assertThat(library.found).containsExactly("differing b; box 1: label differs");
    }
}
