package dev.xshred.cli.operate;

import dev.xshred.cli.options.Omits;
import dev.xshred.cli.options.OriginalsOptions;
import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.FindingJson;
import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.cli.terminal.TextTable;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.source.Versions;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.value.Spelling;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.inspect.DocumentReview;
import dev.xshred.pipeline.inspect.DocumentReview.Review;
import dev.xshred.pipeline.inspect.DocumentReview.StoredRow;
import dev.xshred.pipeline.originals.Originals;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "show",
        description =
                "Show one document: its ledger entry, its findings, and each cell beside the place that it came from.",
        footer = {
            "  xshred show orders.pipeline.json 1017",
            "  xshred show orders.pipeline.json 1017 --xml > 1017.xml",
            "  xshred show --contract orders.json --target jdbc:postgresql://db/shop 1017 orders/"
        })
@Omits({Omits.Group.DELETES, Omits.Group.EXISTING_ROWS, Omits.Group.CREATING})
public final class ShowCommand implements Callable<Integer> {
    private static final Duration BROKERS_PATIENCE = Duration.ofSeconds(15);
    private static final int LONGEST_VALUE = 60;

    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "KEY", description = "A source key.")
    private String key = "";

    @Option(
            names = "--xml",
            description = "Print its XML, from the ledger, the topic, the source or the files, and nothing else.")
    private boolean xml;

    @Option(names = "--json", description = "Print one JSON object, with the values in full.")
    private boolean json;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private OriginalsOptions documents;

    ShowCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
        this.documents = new OriginalsOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        if (xml && json) {
            throw new CommandException("give either --xml or --json.");
        }
        documents.files().dropFirst();
        PipelineTarget target = pipeline.choose();
        try (Originals originals = documents.open(pipeline, target, BROKERS_PATIENCE);
                DocumentReview document = new DocumentReview(target, originals, key)) {
            if (xml) {
                terminal.bytesOut().write(document.xml());
                return ExitStatus.OK;
            }
            Review review = document.review(note -> terminal.err().println("xshred show: " + note));
            if (json) {
                terminal.out().println(asJson(review));
            } else {
                print(review, target.requiredContract().fingerprint(), terminal.out());
            }
            return review.entry().seen().status() == Status.REJECTED ? ExitStatus.REJECTED_OR_DIFFERENT : ExitStatus.OK;
        }
    }

    private static void print(Review review, String contract, PrintWriter out) {
        Entry.Seen seen = review.entry().seen();
        Lines.print(
                out,
                review.entry().sourceKey() + ": " + seen.status() + "; read at "
                        + seen.position().readAt()
                        + Optional.ofNullable(place(seen))
                                .map(place -> " from " + place)
                                .orElse("")
                        + Optional.ofNullable(version(seen))
                                .map(version -> "; version " + version)
                                .orElse("")
                        + (seen.contract().equals(contract) ? "" : "; under another contract"));
        Lines.printWithValues(out, review.findings());
        if (!review.rows().isEmpty() && seen.status() != Status.LOADED) {
            out.println("The rows are those of an earlier version.");
        }
        if (!review.rows().isEmpty() && !review.isTraced()) {
            out.println("Their XML was not found, so each cell shows its mapping in the contract instead.");
        }
        for (StoredRow row : review.rows()) {
            out.println();
            Lines.print(out, row.table() + " " + row.key());
            TextTable table = new TextTable("column", "value", "from");
            row.cells()
                    .forEach(cell -> table.add(
                            cell.column(),
                            cell.value() == null
                                    ? "null"
                                    : StringUtils.abbreviate(Spelling.of(cell.value()), LONGEST_VALUE),
                            cell.origin()));
            table.print(out);
        }
    }

    private static ObjectNode asJson(Review review) {
        Entry.Seen seen = review.entry().seen();
        ObjectNode json = Lines.object()
                .put("key", review.entry().sourceKey())
                .put("status", seen.status().toString())
                .put("readAt", seen.position().readAt().toString())
                .put("from", place(seen))
                .put("version", version(seen))
                .put("contract", seen.contract())
                .put("documentKey", review.entry().applied().documentKey())
                .put("traced", review.isTraced())
                .set("findings", Lines.findings(review.findings(), FindingJson::membersWithValue));
        ArrayNode rows = json.putArray("rows");
        for (StoredRow row : review.rows()) {
            ObjectNode cells = rows.addObject()
                    .put("table", row.table())
                    .put("key", row.key())
                    .putObject("cells");
            row.cells()
                    .forEach(cell -> cells.putObject(cell.column())
                            .put("value", cell.value() == null ? null : Spelling.of(cell.value()))
                            .put("from", cell.origin()));
        }
        return json;
    }

    private static @Nullable String place(Entry.Seen seen) {
        LedgerPosition.Place place = seen.position().place();
        return place == null || place.isRun()
                ? seen.ownName()
                : place.topic() + "-" + place.partition() + "@" + place.offset();
    }

    private static @Nullable String version(Entry.Seen seen) {
        SourceVersion version = seen.position().version();
        return version == null ? null : Versions.plain(version, ColumnType.Kind.TEXT);
    }
}
