package dev.xshred.authoring.reverse;

import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Projection;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Runs a pipeline's contracts backwards. The rows do not say which of them made a document, so each is tried. Thread-safe. */
public final class Assemblers {
    private record Member(String rootTable, Projection narrowing, Projection widening, Assembler assembler) {}

    private final Layout layout;
    private final List<Member> members;

    public Assemblers(ContractSet contracts, Limits limits) {
        this.layout = contracts.layout();
        this.members = contracts.members().stream()
                .map(contract -> new Member(
                        contract.layout().root().name(),
                        new Projection(layout, contract.layout()),
                        new Projection(contract.layout(), layout),
                        new Assembler(contract, limits)))
                .toList();
    }

    public List<Assembler.Irreversible> irreversible() {
        return members.stream()
                .flatMap(member -> member.assembler().irreversible().stream())
                .distinct()
                .toList();
    }

    /**
     * As {@link Assembler#assemble}, with the first contract for that root table that loses nothing, or else the one
     * that loses least.
     */
    public Assembler.Assembled assemble(String rootTable, List<List<Row>> stored, String sourceKey) {
        List<Assembler.Assembled> tried = new ArrayList<>();
        for (Member member : members) {
            if (member.rootTable().equals(rootTable) && tried.stream().noneMatch(Assembler.Assembled::comesBack)) {
                List<List<Row>> own = member.narrowing().apply(stored);
                Assembler.Assembled document = member.assembler().assemble(own, sourceKey);
                Set<Assembler.Loss> losses = new LinkedHashSet<>(document.losses());
                losses.addAll(
                        members.size() == 1
                                ? List.of()
                                : unmapped(stored, member.widening().apply(own)));
                tried.add(new Assembler.Assembled(document.xml(), document.key(), losses, document.rejection()));
            }
        }
        return Collections.min(
                tried,
                Comparator.<Assembler.Assembled, Boolean>comparing(document -> document.rejection() != null)
                        .thenComparing(document -> document.losses().size()));
    }

    private List<Assembler.Loss> unmapped(List<List<Row>> stored, List<List<Row>> mapped) {
        List<Assembler.Loss> losses = new ArrayList<>();
        for (int index = 0; index < stored.size(); index++) {
            Table table = layout.tables().get(index);
            if (!table.isShared() && !values(table, stored.get(index)).equals(values(table, mapped.get(index)))) {
                losses.add(new Assembler.Loss(table.name(), null));
            }
        }
        return losses;
    }

    private static List<Row> values(Table table, List<Row> rows) {
        return rows.stream().map(row -> DocumentRows.inTypes(table, row)).toList();
    }
}
