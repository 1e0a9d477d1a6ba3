package dev.xshred.database.decide;

import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A document of {@link Shop#CONTRACT}, without the XML. Each of its rows names it, so a mixture of two shows.
 *
 * @param id tells it from every other document of its history
 * @param bad whether the contract rejects it
 */
record Doc(int id, long order, Set<Integer> contacts, boolean bad) {

    Xml xml() {
        return Xml.of(Integer.toString(id));
    }

    RowSet rows() {
        if (bad) {
            return new RowSet.Rejected(null, List.of(Finding.of(FindingCode.INVALID, "on purpose")));
        }
        return new RowSet.Accepted(Long.toString(order), tables(), List.of(), Map.of());
    }

    List<List<Row>> tables() {
        String name = "d" + id;
        return List.of(
                List.of(row(order, name)),
                List.of(row(order, id % 2, name)),
                contacts.stream().map(contact -> row(order, contact, name)).toList(),
                contacts.stream()
                        .map(contact -> row(contact, "k" + id % 2, name))
                        .toList());
    }

    private static Row row(Object... values) {
        return new Row(values);
    }
}
