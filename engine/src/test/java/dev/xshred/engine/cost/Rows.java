package dev.xshred.engine.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.plan.Plan;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.TreeReader;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Contracts whose table {@code i} has a row for each such element, with the choices and the column {@code v} given. */
final class Rows {
    private Rows() {}

    static Contract contract(String column) {
        return contract("i", column);
    }

    static Contract contract(String rows, String column) {
        return Shredding.contract("""
                {`xshred`:1,`root`:`/r`,`choices`:{`all`:`i`},`tables`:{
                 `r`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`}}},
                 `i`:{`parent`:`r`,`rows`:`%s`,`key`:[`k`,`n`],
                      `choices`:{`me`:`.`,`siblings`:`../i`,`top`:{`from`:`../i`,`where`:`{@a} > 0`,`pick`:`last`},
                                 `same`:{`from`:`../i`,`where`:`{@a} >= 0 AND {@id} = {$me/@ref}`}},
                      `columns`:{`n`:{`from`:`position()`,`type`:`int`},`v`:{%s}}}}}""".formatted(rows, column));
    }

    static RowSet shred(Contract contract, String xml) {
        return Shredding.shred(contract, Xml.of(xml));
    }

    static List<Object> values(RowSet rows) {
        assertThat(rows).as("%s", rows.findings()).isInstanceOf(RowSet.Accepted.class);
        return ((RowSet.Accepted) rows)
                .tables().get(1).stream().map(row -> row.get(2)).toList();
    }

    record Counted(RowSet rows, long steps) {}

    static Counted counted(Contract contract, String xml) {
        Node tree = new TreeReader(ContractReads.of(contract.members()).document(), Limits.DEFAULT).read(Xml.of(xml));
        RowSet rows = new Plan(contract, Set.of(), Limits.DEFAULT).run(new Document("k", Xml.of(xml)), tree);
        return new Counted(rows, tree.allowance().steps());
    }

    static String repeated(int times, IntFunction<String> each) {
        return IntStream.range(0, times).mapToObj(each).collect(Collectors.joining());
    }
}
