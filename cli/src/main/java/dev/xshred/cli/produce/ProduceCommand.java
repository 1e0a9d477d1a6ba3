package dev.xshred.cli.produce;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.ExitStatus;
import dev.xshred.cli.Terminal;
import dev.xshred.cli.connect.KafkaOptions;
import dev.xshred.cli.input.FileOptions;
import dev.xshred.cli.input.InOrder;
import dev.xshred.cli.input.Inputs;
import dev.xshred.cli.input.LimitOptions;
import dev.xshred.cli.input.ProgressLine;
import dev.xshred.cli.input.SourceOptions;
import dev.xshred.cli.input.WorkOptions;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "produce",
        description = "Send files or a source table to a topic, one record a document, for a sink to load.",
        footer = "  xshred produce --bootstrap-server kafka:9092 --topic orders-xml --contract orders.json orders/")
public final class ProduceCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--topic", required = true, paramLabel = "NAME", description = "Created if it is missing.")
    private String topic = "";

    @Option(names = "--partitions", paramLabel = "N", description = "Of a new topic. Default: ${DEFAULT-VALUE}.")
    private int partitions = 3;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Option(
            names = "--contract",
            paramLabel = "FILE",
            description =
                    "Needed for files, whose records it keys. For a table, it names the source and the columns to send along.")
    private @Nullable String contractFile;

    @Mixin
    private FileOptions files;

    @Mixin
    private SourceOptions source;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for the brokers. Default: ${DEFAULT-VALUE}.")
    private int timeoutSeconds = 60;

    @Option(names = "--quiet", description = "Show no progress.")
    private boolean quiet;

    @Mixin
    private WorkOptions work = new WorkOptions();

    @Mixin
    private LimitOptions limits = new LimitOptions();

    ProduceCommand(Terminal terminal) {
        this.terminal = terminal;
        this.files = new FileOptions(terminal);
        this.source = new SourceOptions(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (partitions < 1 || timeoutSeconds < 1) {
            throw new CommandException("--partitions and --timeout must be 1 or more.");
        }
        Properties brokers = kafka.settings(null)
                .orElseThrow(() -> new CommandException("name the brokers with --bootstrap-server."));
        Contract contract = contractFile == null ? null : Contracts.load(contractFile);
        if (contract == null && files.isGiven()) {
            throw new CommandException("give --contract, which says what key each file's document has.");
        }
        KeyChooser keys = new KeyChooser(contract, limits.limits());
        var destination =
                new Destination(brokers, topic, limits.limits().documentBytes(), Duration.ofSeconds(timeoutSeconds));
        Inputs inputs = source.open(files, null, contract, limits.limits());
        try (InOrder<KeyChooser.Keyed> documents = work.inOrder(inputs, keys::of);
                ProgressLine progress = new ProgressLine(terminal)) {
            if (destination.createIfMissing(partitions)) {
                progress.note("Created the topic " + topic + ".");
            }
            try (Sender sender = new Sender(destination, progress::note)) {
                if (!quiet) {
                    progress.follow(inputs, sender::sent);
                }
                for (KeyChooser.Keyed document : documents) {
                    KeyChooser.Keyed record = keys.unlessRepeated(document);
                    sender.send(record.key(), record.input());
                }
                sender.finish();
                progress.close();
                terminal.out()
                        .printf(
                                Locale.ROOT,
                                "%,d documents sent to %s, %,d not sent%n",
                                sender.sent(),
                                topic,
                                sender.failed());
                return sender.failed() > 0 ? ExitStatus.REJECTED_OR_DIFFERENT : ExitStatus.OK;
            }
        }
    }
}
