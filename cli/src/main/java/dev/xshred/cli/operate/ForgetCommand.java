package dev.xshred.cli.operate;

import dev.xshred.cli.options.KafkaOptions;
import dev.xshred.cli.options.Omits;
import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.forget.Forget;
import dev.xshred.pipeline.produce.PolledTopic;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "forget",
        description = {
            "Erase documents' rows, ledger entries, findings and kept XML.",
            "With -f, it also writes a tombstone to the topic that the pipeline's poller fills.",
            "The source is not touched. Exits with 1 if a key is unknown, or its rows are not found."
        },
        footer = "  xshred forget orders.pipeline.json 1017")
@Omits({Omits.Group.LIMITS, Omits.Group.DELETES, Omits.Group.EXISTING_ROWS, Omits.Group.CREATING})
public final class ForgetCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "KEY", arity = "1..*", description = "Source keys, as the ledger has them.")
    private List<String> keys = List.of();

    @Option(names = "--document-key", description = "The keys are those of the root table.")
    private boolean byDocument;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    ForgetCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        PipelineTarget target = pipeline.choose();
        try (PolledTopic topic = pipeline.polledTopic(kafka, target.patience())) {
            boolean allKnown = Forget.run(
                    target,
                    topic,
                    byDocument ? Erasure.By.DOCUMENT_KEY : Erasure.By.SOURCE_KEY,
                    keys,
                    (key, erased) -> Lines.print(
                            terminal.out(),
                            key + ": " + (erased.foundAny() ? describe(erased) : unknown(target.settings()))));
            Optional.ofNullable(topic).flatMap(PolledTopic::summary).ifPresent(terminal.err()::println);
            return allKnown ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
        }
    }

    private static String describe(Erasure erased) {
        if (!erased.unfound().isEmpty()) {
            return "erased its ledger data, but the root table has no document "
                    + erased.unfound().stream().map(DocumentId::key).collect(Collectors.joining(" or "))
                    + "; if that key has been changed, forget the new one with --document-key";
        }
        String rows = "the rows of document "
                + erased.documentKeys().stream().distinct().collect(Collectors.joining(" and "));
        if (erased.documentKeys().isEmpty()) {
            return "erased its ledger data; it had no rows";
        }
        return "erased " + rows + (erased.entries().isEmpty() ? "; it had no ledger data" : ", and its ledger data")
                + (erased.sharedRows().isEmpty()
                        ? ""
                        : erased.sharedRows().stream()
                                .map(row -> row.table() + " " + row.key())
                                .collect(Collectors.joining(", ", "; these shared rows stay: ", "")));
    }

    private String unknown(TargetSettings settings) {
        return byDocument
                ? "there is no such document"
                : "the pipeline " + settings.pipeline()
                        + " has no such source key, and will skip any version that is on its way; for a key of the root table, add --document-key";
    }
}
