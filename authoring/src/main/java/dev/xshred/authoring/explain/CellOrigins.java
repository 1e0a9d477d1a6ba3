package dev.xshred.authoring.explain;

import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.plan.Plan;
import dev.xshred.engine.plan.Trace;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.TreeReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where in one document each cell of its rows came from. */
public final class CellOrigins {
    private record Cell(String table, String rowKey, String column) {}

    private final ContractSet contracts;
    private final Map<Cell, String> origins = new HashMap<>();

    /** @param document null if it is unavailable; a cell's origin is then its column's path or expression */
    public CellOrigins(ContractSet contracts, Limits limits, @Nullable Document document) {
        this.contracts = contracts;
        if (document != null) {
            new Shredder(contracts, limits).takerOf(document).ifPresent(contract -> trace(contract, limits, document));
        }
    }

    private void trace(Contract contract, Limits limits, Document document) {
        Xml xml = contract.preparation(limits).apply(Objects.requireNonNull(document.xml()));
        Node tree = new TreeReader(ContractReads.of(contract.members()).document(), limits).read(xml);
        Trace trace = new Trace();
        new Plan(contract, contract.sourceColumns(), limits).run(document, tree, trace);
        for (Trace.Attempt row : trace.kept()) {
            Table table = row.table().table();
            try {
                String key = Keys.spellIfWhole(new Row(table.key().stream()
                        .map(name -> row.scope().column(table.indexOf(name)))
                        .toArray()));
                for (ColumnMapping column :
                        key == null ? List.<ColumnMapping>of() : row.template().columns()) {
                    tree.renewAllowance();
                    origins.put(
                            new Cell(
                                    table.name(),
                                    Objects.requireNonNull(key),
                                    column.column().name()),
                            origin(column, row));
                }
            } catch (InvalidValue | PastLimit fault) {
                // The row was never stored, so it needs no origin.
            }
        }
    }

    private static String origin(ColumnMapping column, Trace.Attempt row) {
        if (column.source() instanceof ValueSource.FromPath from && from.path().selectsNodes()) {
            boolean isAbsent = from.path().select(row.node(), row.scope()).isEmpty();
            return from.path().location(row.node(), row.scope())
                    + (!isAbsent ? "" : column.unsaid() == null ? " (absent)" : " (absent, so the default)");
        }
        return wording(column)
                + (column.source() instanceof ValueSource.Constant
                        ? ""
                        : " at " + row.node().location());
    }

    /** @param rowKey as {@link Keys} spells it */
    public String of(Table table, String rowKey, Column column) {
        if (column.audit() != null) {
            return "audit";
        }
        String traced = origins.get(new Cell(table.name(), rowKey, column.name()));
        String worded = traced != null
                ? traced
                : contracts.members().stream()
                        .flatMap(contract -> contract.tables().stream())
                        .filter(mapping -> mapping.table().name().equals(table.name()))
                        .flatMap(mapping -> mapping.templates().stream())
                        .flatMap(template -> template.columns().stream())
                        .filter(mapping -> mapping.column().name().equals(column.name()))
                        .map(CellOrigins::wording)
                        .distinct()
                        .collect(Collectors.joining(" or "));
        return worded.isEmpty() ? "the row above" : worded;
    }

    private static String wording(ColumnMapping column) {
        if (column.source() instanceof ValueSource.FromPath from) {
            return from.path().text();
        }
        return column.source() instanceof ValueSource.Computed computed
                ? computed.expression().text()
                : "a constant";
    }
}
