package dev.xshred.cli.operate;

import dev.xshred.cli.options.Omits;
import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.FindingJson;
import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.Rejections.Filter;
import dev.xshred.database.stored.Rejections.Rejection;
import dev.xshred.pipeline.rejects.RejectedDocuments;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "rejects",
        description = "List a pipeline's rejected documents, show some, or clear their kept XML.",
        footer = {
            "  xshred rejects orders.pipeline.json --code too_long",
            "  xshred rejects orders.pipeline.json 1017 --xml > 1017.xml",
            "  xshred rejects orders.pipeline.json --purge --older-than 30"
        })
@Omits({Omits.Group.LIMITS, Omits.Group.DELETES, Omits.Group.EXISTING_ROWS, Omits.Group.CREATING})
public final class RejectsCommand implements Callable<Integer> {

    private final Terminal terminal;

    @Parameters(
            paramLabel = "KEY",
            arity = "0..*",
            description = "Source keys. Their findings are shown in full, with the documents' values.")
    private List<String> keys = List.of();

    @Option(names = "--code", paramLabel = "CODE", description = "Only documents with such a finding, as in too_long.")
    private @Nullable String code;

    @Option(
            names = "--changed",
            description =
                    "List the loaded documents that have findings instead, such as a value that a policy has cut.")
    private boolean changed;

    @Option(names = "--older-than", paramLabel = "DAYS", description = "Only documents that were read that long ago.")
    private @Nullable Integer days;

    @Option(names = "--json", description = "Print one JSON line a document.")
    private boolean json;

    @Option(names = "--xml", description = "Print the kept XML of one KEY, and nothing else.")
    private boolean xml;

    @Option(names = "--out", paramLabel = "FOLDER", description = "Also save each kept XML in this new folder.")
    private @Nullable Path out;

    @Option(
            names = "--purge",
            description = "Clear the kept XML and the values in the findings. The documents stay rejected.")
    private boolean purge;

    @Mixin
    private PipelineOptions pipeline;

    RejectsCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Filter filter = filter();
        try (RejectedDocuments rejected = new RejectedDocuments(pipeline.choose(), filter)) {
            if (xml) {
                terminal.bytesOut().write(rejected.xml());
                return ExitStatus.OK;
            }
            if (purge) {
                terminal.out().println("Cleared the XML and values of " + Lines.documents(rejected.purge()) + ".");
                return ExitStatus.OK;
            }
            long listed = rejected.list(out, this::print);
            if (!json && keys.isEmpty()) {
                terminal.err().println(Lines.documents(listed) + (changed ? " loaded with findings." : " rejected."));
            }
            return listed == 0 ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
        }
    }

    private Filter filter() {
        if (Stream.of(xml, purge, json || out != null).filter(given -> given).count() > 1) {
            throw new CommandException("--xml and --purge go neither with each other nor with --json or --out.");
        }
        if (changed && (xml || purge || out != null)) {
            throw new CommandException(
                    "the ledger keeps no XML of a loaded document. xshred show KEY --xml looks for it.");
        }
        if (xml && keys.size() != 1) {
            throw new CommandException("--xml takes one KEY. --out FOLDER saves several.");
        }
        if (days != null && days < 0) {
            throw new CommandException("--older-than must be 0 or more.");
        }
        return new Filter(
                keys,
                code,
                days == null ? null : Instant.now().minus(Duration.ofDays(days)),
                changed ? Status.LOADED : Status.REJECTED);
    }

    private void print(Rejection rejection) {
        if (json) {
            terminal.out().println(asJson(rejection));
        } else if (keys.isEmpty()) {
            Lines.print(terminal.out(), rejection.entry().sourceKey() + "  " + Lines.reason(rejection.findings()));
        } else {
            show(rejection);
        }
    }

    private void show(Rejection rejection) {
        Entry entry = rejection.entry();
        String name = entry.seen().ownName();
        Lines.print(
                terminal.out(),
                entry.sourceKey() + ": " + entry.seen().status() + "; read at "
                        + entry.seen().position().readAt() + (name == null ? "" : " from " + name));
        if (!changed && entry.applied().documentKey() != null) {
            Lines.print(
                    terminal.out(),
                    "  The tables have an earlier version, as document "
                            + entry.applied().documentKey() + ".");
        }
        Lines.printWithValues(terminal.out(), rejection.findings());
    }

    private ObjectNode asJson(Rejection rejection) {
        Entry entry = rejection.entry();
        return Lines.object()
                .put("key", entry.sourceKey())
                .put("name", entry.seen().ownName())
                .put("readAt", entry.seen().position().readAt().toString())
                .put("documentKey", entry.applied().documentKey())
                .set(
                        "findings",
                        Lines.findings(
                                rejection.findings(),
                                keys.isEmpty() ? FindingJson::members : FindingJson::membersWithValue));
    }
}
