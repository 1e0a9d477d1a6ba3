package dev.xshred.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.value.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Shreds one document and shows the outcome as text. In its contracts, a backtick stands for a double quote. */
public final class Shredding {
    private Shredding() {}

    public static Contract contract(String json) {
        return Contracts.load(json.replace('`', '"'));
    }

    /** A contract for the root {@code r} whose table {@code t} has a key and the column {@code v}. */
    public static Contract withColumn(String column) {
        return contract("{`xshred`:1,`root`:`/r`,`lookups`:{`codes`:{`A`:1,`b`:2,`Mixed`:3,`MIXED`:4}},"
                + "`tables`:{`t`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`},`v`:{" + column + "}}}}}");
    }

    public static RowSet shred(Contract contract, Xml xml) {
        return new Shredder(contract, Limits.DEFAULT).shred(new Document("example.xml", xml));
    }

    /** The value of {@code v}, or {@code !} and the code of the one fault. */
    public static String value(String column, String xml) {
        return value(shred(withColumn(column), Xml.of(xml)));
    }

    public static String value(RowSet rows) {
        if (rows instanceof RowSet.Accepted accepted) {
            return spell(accepted.tables().get(0).get(0).get(1));
        }
        assertThat(rows.findings()).hasSize(1);
        return "!" + rows.findings().get(0).code();
    }

    /** A line for each row and each finding. */
    public static List<String> lines(Contract contract, String xml) {
        RowSet rows = shred(contract, Xml.of(xml));
        List<String> lines = new ArrayList<>();
        if (rows instanceof RowSet.Accepted accepted) {
            for (int i = 0; i < accepted.tables().size(); i++) {
                String table = contract.layout().tables().get(i).name();
                accepted.tables().get(i).forEach(row -> lines.add(table + " " + spell(row)));
            }
        }
        for (Finding finding : rows.findings()) {
            lines.add((rows instanceof RowSet.Accepted ? "finding " : "rejected ") + finding.code() + " at "
                    + finding.path());
        }
        return lines;
    }

    private static String spell(Object value) {
        if (value instanceof Row row) {
            return IntStream.range(0, row.size())
                    .mapToObj(i -> spell(row.get(i)))
                    .collect(Collectors.joining(" | "));
        }
        return value == null ? "null" : Spelling.of(value);
    }
}
