package dev.xshred.engine.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the engine makes of {@code id}, {@code shared}, {@code refers}, {@code audit} and {@code when}, before any database. */
class SharedAndIdsTest {
    private static final String CONTRACT = """
            {`xshred`:1,`root`:`/r`,
             `shared`:{`firm`:{`key`:`no`,`id`:`firm_id`,`columns`:{`no`:{`from`:`@no`,`type`:`int`},`name`:{`from`:`@name`,`type`:`text`}}}},
             `tables`:{`r`:{`key`:`k`,`id`:`r_id`,`columns`:{`k`:{`value`:1,`type`:`int`}}},
               `i`:{`parent`:`r`,`rows`:`i`,`keep_if`:`{@drop} IS NULL`,`key`:[`r_id`,`n`],
                 `columns`:{`n`:{`from`:`position()`,`type`:`int`},`firm_id`:{`from`:`f`,`refers`:`firm`}}}}}""";

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            reject # <i/><i><f/></i>                                                 # i 1 | 1 | null; i 1 | 2 | null
            reject # <i><f no='07'/></i><i><f no='7' name='a'/></i><i><f no='7'/></i> # i 1 | 1 | 7; i 1 | 2 | 7; i 1 | 3 | 7; firm 7 | a
            reject # <i drop='1'><f no='x'/></i><i drop='1'><f no='1'/></i>          # ""
            reject # <i><f name='a'/></i>                                            # rejected required at /r/i/f/@no
            reject # <i><f no='x'/></i>                                              # rejected invalid at /r/i/f/@no
            reject # <i><f no='1'/><f no='2'/></i>                                   # rejected several_values at /r/i/f[2]
            reject # <i><f no='1' name='a'/></i><i><f no='1' name='b'/></i>          # rejected shared_row_differs at /r/i[2]/f
            keep   # <i><f no='1' name='a'/></i><i><f no='1' name='b'/></i>          # i 1 | 1 | 1; i 1 | 2 | 1; firm 1 | a; finding shared_row_differs at /r/i[2]/f
            update # <i><f no='1' name='a'/></i><i><f no='1' name='b'/></i>          # i 1 | 1 | 1; i 1 | 2 | 1; firm 1 | b
            """)
    void aDocumentBringsEachSharedRowOnce(String onChange, String items, String lines) {
        Contract contract =
                Shredding.contract(CONTRACT.replace("`id`:`firm_id`", "`id`:`firm_id`,`on_change`:`" + onChange + "`"));

        assertThat(Shredding.lines(contract, "<r>" + items + "</r>").stream()
                        .filter(line -> !line.equals("r 1"))
                        .collect(Collectors.joining("; ")))
                .isEqualTo(lines);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '\'', textBlock = """
            `refers`:`firm`           # `refers`:`frim`                        # did you mean "firm"
            `refers`:`firm`           # `refers`:`firm`,`type`:`int`           # holds the shared row
            `from`:`f`,`refers`:`firm` # `from`:`count(f)`,`refers`:`firm`      # must select elements or attributes
            `from`:`f`,`refers`:`firm` # `from`:`f`,`type`:`int`                # shared.firm: no column "refers" to it
            `from`:`@name`,`type`:`text` # `from`:`.`,`refers`:`firm`           # in a circle
            `key`:`no`,`id`:`firm_id` # `key`:[`no`,`name`]                    # give it an "id"
            `key`:`k`                 # `key`:`r_id`                           # r_id is the id
            `id`:`r_id`               # `id`:`k`                               # leave it out of "columns"
            `from`:`position()`,`type`:`int` # `audit`:`offset`                # cannot be in the key
            `from`:`@name`            # `from`:`@name`,`audit`:`topic`         # not from the document
            `rows`:`i`                # `rows`:`i`,`on_taken`:`skip`           # no other document can have
            `rows`:`i`                # `rows`:`i`,`id`:`r_id`                 # parent_key
            """)
    void aMistakeIsNamed(String right, String wrong, String message) {
        assertThatThrownBy(() -> Shredding.contract(CONTRACT.replace(right, wrong)))
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "a, <r/>, 1",
        "b, <r/>, b:1",
        "c, <r/>, no_contract",
        "a, <q/>, wrong_root",
        ", <r/>, missing_source_column"
    })
    void theFirstContractWhoseRootAndConditionHoldTakesADocument(String kind, String xml, String outcome) {
        String one =
                "{`xshred`:1,`root`:`/r`,`when`:`{$source.kind} = '%1$s'`,`tables`:{`%1$s`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`}}}}}";
        ContractSet both =
                Contracts.loadAll(("[" + one.formatted("a") + "," + one.formatted("b") + "]").replace('`', '"'));

        RowSet rows = new Shredder(both, Limits.DEFAULT)
                .shred(new Document("key", Xml.of(xml), kind == null ? Map.of() : Map.of("kind", kind)));

        assertThat(
                        rows instanceof RowSet.Accepted
                                ? rows.key()
                                : rows.findings().get(0).code())
                .isEqualTo(outcome);
    }

    @Test
    void contractsMustAgreeOnATableThatBothFill() {
        List<Contract> both = List.of(
                Shredding.contract(CONTRACT), Shredding.contract(CONTRACT.replace("`type`:`text`", "`type`:`date`")));

        assertThatThrownBy(() -> ContractSet.of(both))
                .hasMessageContaining("the table firm, so they must give it the same column name");
    }

    @Test
    void forbiddingNewColumnsOutdatesNoDocument() {
        Contract strict = Shredding.contract(CONTRACT.replace("`root`", "`auto_evolve`:false,`root`"));

        assertThat(strict.autoEvolve()).isFalse();
        assertThat(strict.fingerprint()).isEqualTo(Shredding.contract(CONTRACT).fingerprint());
    }
}
