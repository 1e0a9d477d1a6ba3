package dev.xshred.authoring.infer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.authoring.Sample;
import dev.xshred.authoring.check.ContractCheck;
import dev.xshred.authoring.check.Destination;
import dev.xshred.authoring.check.Examination;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.reading.ContractPrinter;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A contract that was inferred, and the documents to try it on. */
record Inferred(JsonNode json, List<String> documents) {
    private record Text(
            String name, Document document, @Nullable Finding refusal) implements Sample {}

    static Inferred from(List<String> samples) {
        return from(new XsdChoice(List.of(), List.of(), false), samples);
    }

    static Inferred from(XsdChoice xsd, List<String> samples) {
        Infer infer = new Infer(xsd, Limits.DEFAULT, UnaryOperator.identity(), note -> {});
        if (!samples.isEmpty()) {
            named(samples).forEach(infer::add);
            assertThat(infer.endOfSamples()).as("unreadable samples").isZero();
        }
        return new Inferred(JsonMapper.shared().readTree(ContractPrinter.print(infer.contract(null))), samples);
    }

    Inferred on(List<String> others) {
        return new Inferred(json, others);
    }

    /** The tables of each document, all of which must be accepted. */
    List<JsonNode> rows() {
        Contract contract = Contracts.load(json.toString());
        Shredder shredder = new Shredder(contract, Limits.DEFAULT);
        return named(documents).stream()
                .map(sample -> tables(contract.layout(), sample.shred(shredder::shred)))
                .toList();
    }

    private static JsonNode tables(Layout layout, RowSet verdict) {
        assertThat(verdict).as("%s", verdict.findings()).isInstanceOf(RowSet.Accepted.class);
        ObjectNode tables = JsonNodeFactory.instance.objectNode();
        for (int t = 0; t < layout.tables().size(); t++) {
            Table table = layout.tables().get(t);
            ArrayNode rows = tables.putArray(table.name());
            for (Row row : ((RowSet.Accepted) verdict).tables().get(t)) {
                ObjectNode cells = rows.addObject();
                for (int i = 0; i < row.size(); i++) {
                    String column = table.columns().get(i).name();
                    Object value = row.get(i);
                    if (value instanceof Number) {
                        cells.put(column, new BigDecimal(Spelling.of(value)));
                    } else {
                        cells.put(column, value == null ? null : Spelling.of(value));
                    }
                }
            }
        }
        return tables;
    }

    /** What a check of the documents says. */
    List<String> summary() {
        ContractCheck check = check();
        grade(check);
        return check.report().summary();
    }

    /** Every document is accepted, no value is left behind, and every mapping matches. */
    void assertComplete() {
        ContractCheck check = check();
        assertThat(grade(check)).as("%s", check.report().sections()).isEqualTo(ContractCheck.Grade.COMPLETE);
    }

    private ContractCheck check() {
        Contract contract = Contracts.load(json.toString());
        return new ContractCheck(contract, true);
    }

    private ContractCheck.Grade grade(ContractCheck check) {
        Examination examination = new Examination(check.report().contract(), Limits.DEFAULT, Destination.NONE);
        named(documents).forEach(sample -> examination.add(examination.examine(sample)));
        return check.documents(examination);
    }

    private static List<Sample> named(List<String> documents) {
        return IntStream.range(0, documents.size())
                .<Sample>mapToObj(i -> new Text(i + ".xml", new Document(i + ".xml", Xml.of(documents.get(i))), null))
                .toList();
    }
}
