package dev.xshred.engine.cost;

import static dev.xshred.engine.cost.Rows.contract;
import static dev.xshred.engine.cost.Rows.counted;
import static dev.xshred.engine.cost.Rows.repeated;
import static dev.xshred.engine.cost.Rows.shred;
import static dev.xshred.engine.cost.Rows.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkTest {
    /** Row i has a = i + 1 and refers to the next row. All else in it grows with the rows too. */
    private static String document(int rows) {
        return "<r><h>5</h><text> " + "a".repeat(rows) + " </text><pattern>%" + "a".repeat(rows / 2) + "b%</pattern>"
                + "<wild>" + "%".repeat(rows) + "</wild><ps>"
                + repeated(rows / 2, i -> "<p k='" + 2 * i + "'/>") + "</ps>"
                + repeated(
                        rows,
                        i -> "<i id='n" + i + "' ref='n" + (i + 1) % rows + "' k='" + i + "' g='" + i % 2 + "' a='"
                                + (i + 1) + "'/>")
                + "</r>";
    }

    /** The value is that of the second of 4,000 rows. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            expr; {@a} + SUM({../i/@a}); 8002002
            expr; MAX({../i}, {@a}) - MIN({../i/@a}) + AVG({$all/@a}); 5999.5
            expr; COUNT({../*}); 4005
            expr; LENGTH(STRING_AGG({../i/@g}, ',')) + {@a}; 8001
            expr; SUM({../i[@g = $me/@g]/@a}); 4002000
            expr; SUM({$siblings}, {@g}); 2000
            expr; LENGTH({../text}) + {@a}; 4002
            expr; SUBSTRING({../text}, {@a}, 2); aa
            expr; {../text} LIKE {../pattern}; false
            expr; {@id} LIKE {../pattern}; false
            expr; {@id} LIKE {../wild}; true
            expr; STRPOS({../text}, {../pattern}) + {@a}; 2
            from; //h; 5
            from; ../h; 5
            from; ../*[1]; 5
            from; ../i[1]/@a; 1
            from; ../i[last()]/@a; 4000
            from; $all[1]/@a; 1
            from; $siblings[last()]/@a; 4000
            from; (../h | ../i)[last()]/@a; 4000
            from; $top/@a; 4000
            from; count(../i[@k = ../ps/p/@k]); 2000
            from; count(../i[@k > ../ps/p/@k]); 3999
            from; count(../i[@g != ../i/@g]); 4000
            from; @k = ../ps/p/@k; false
            from; ../i[@id = $me/@ref]/@a; 3
            from; $all[$me/@ref = @id]/@a; 3
            from; //i[@id = $me/@ref][1]/@a; 3
            from; ../i[@g = $me/@g and @k = $me/@k + 2]/@a; 4
            from; ../i[$me/@a + 1]/@a; 3
            from; $same/@a; 3
            from; count(../i[contains(../text, 'b')]); 0
            from; following-sibling::i[1]/@a; 3
            from; preceding-sibling::*[1]/@a; 1
            from; following-sibling::i[@g = current()/@g][1]/@a; 4
            from; following-sibling::i[last()]/@a; 4000
            from; count(following-sibling::i[position() <= 3]); 3
            from; count(following-sibling::i[@g = 0]); 1999
            from; @g = preceding-sibling::i/@g; false
            from; @a = following-sibling::i/@a; false
            from; @a < preceding-sibling::i/@a; false
            from; ../i[@id = current()/@ref]/@a; 3
            expr; SUM({preceding-sibling::i/@a}) + {@a}; 3
            expr; MIN({following-sibling::i}, {@a}); 3
            """)
    void stepsGrowAsTheRowsDo(String key, String text, String second) {
        Contract contract = contract("`" + key + "`:`" + text + "`,`type`:`text`");
        Rows.Counted small = counted(contract, document(1_000));
        Rows.Counted large = counted(contract, document(4_000));

        assertThat(values(large.rows()).get(1)).isEqualTo(second);
        // Four times the rows: quadratic work would be sixteen times the steps.
        assertThat(large.steps()).isLessThan(8 * small.steps()).isLessThan(400 * 4_000);
    }

    @Test
    void aChoiceThatIsRecalledCountsWhatItSkipsForEachRow() {
        RowSet rows = shred(contract("`from`:`$top/@a`,`type`:`int`"), document(1_000));

        assertThat(((RowSet.Accepted) rows).skipped()).containsEntry("top", 999 * 1_000);
    }

    @Test
    void anIndexedConditionComparesAsAnyOtherDoes() {
        String xml = "<r>" + repeated(100, i -> "<i a='0' id='x" + i + "'/>")
                + "<i a='1' id='007' ref='5 Mar 2024'/><i a='2' id='2024-03-05' ref='7.0'/><i a='3' ref='X1'/>";
        Contract contract = contract("`from`:`$same/@a`,`type`:`int`");

        assertThat(values(shred(contract, xml + "</r>")).subList(99, 103)).containsExactly(null, 2, 1, null);
        assertThat(shred(contract, xml + "<i a='4' ref='1,250'/></r>").findings())
                .extracting(Finding::code)
                .contains("ambiguous");
    }

    @Test
    void theRowsOfFindingsAndOfAttributesTakeLinearSteps() {
        String attributes = "<r" + repeated(10_000, i -> " a" + i + "='" + i + "'") + "/>";
        Rows.Counted lenient = counted(contract("`from`:`@id`,`type`:`int`,`on_invalid`:`null`"), document(10_000));
        Rows.Counted pairs =
                counted(contract("@*", "`expr`:`{.} + {../@a9999} + COUNT({../@*})`,`type`:`int`"), attributes);

        assertThat(lenient.rows().findings().get(9_999).path()).isEqualTo("/r/i[10000]/@id");
        assertThat(values(pairs.rows()).get(1)).isEqualTo(20_000);
        assertThat(List.of(lenient.steps(), pairs.steps())).allMatch(steps -> steps < 200 * 10_000);
    }

    @Test
    void keysWithOneHashAreToldApart() {
        Contract contract = Shredding.contract("""
                {`xshred`:1,`root`:`/r`,`tables`:{`r`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`}}},
                 `i`:{`parent`:`r`,`rows`:`i`,`key`:`v`,`on_duplicate`:`first`,`columns`:{`v`:{`from`:`.`,`type`:`text`}}}}}""");
        String colliding =
                repeated(1 << 10, i -> "<i>" + repeated(10, bit -> (i >> bit & 1) == 0 ? "Aa" : "BB") + "</i>");

        assertThat(((RowSet.Accepted) shred(contract, "<r>" + colliding + colliding + "</r>"))
                        .tables()
                        .get(1))
                .hasSize(1 << 10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`expr`:`SUM({../i}, {@a} * {$me/@a})`",
                "`from`:`count(../i[@a < $me/@a])`",
                "`expr`:`LENGTH({../text} || {@a})`",
                "`expr`:`SIGN(POWER({@g} + 8, 9000) / 3)`"
            })
    void whatStaysCostlyIsRejectedAtTheSameStepEachTime(String source) {
        Contract contract = contract(source + ",`type`:`text`,`on_invalid`:`null`");
        Rows.Counted first = counted(contract, document(20_000));

        assertThat(first.rows()).isInstanceOf(RowSet.Rejected.class);
        assertThat(first.rows().findings()).singleElement().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo("limit");
            assertThat(finding.message()).contains("more work", "the column i.v");
        });
        assertThat(counted(contract, document(20_000))).isEqualTo(first);
    }

    @Test
    void aWideContractDoesNotMeetTheLimitByItsWidth() {
        Contract contract = Shredding.contract("{`xshred`:1,`root`:`/r`,`tables`:{`r`:{`key`:`k`,`columns`:{"
                + repeated(
                        200,
                        i -> "`c" + i + "`:{`expr`:`SUM({i}, CASE WHEN {@k} = '" + i
                                + "' THEN {@a} END)`,`type`:`int`},")
                + "`k`:{`value`:1,`type`:`int`}}}}}");
        Rows.Counted counted = counted(contract, document(6_000));

        assertThat(counted.rows()).isInstanceOf(RowSet.Accepted.class);
        assertThat(counted.steps()).isGreaterThan(3 * Limits.DEFAULT.steps() / 2);
    }
}
