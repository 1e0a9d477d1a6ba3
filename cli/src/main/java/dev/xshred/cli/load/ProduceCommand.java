package dev.xshred.cli.load;

import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.KafkaOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.ProgressLine;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.produce.Destination;
import dev.xshred.pipeline.produce.Produce;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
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
    private List<String> contractFiles = new ArrayList<>();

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
        ContractSet contract = contractFiles.isEmpty() ? null : Contracts.loadAll(contractFiles);
        if (contract == null && (files.isGiven() || files.splitting() != null)) {
            throw new CommandException("give --contract, which says what key each file's document has.");
        }
        var destination = new Destination(
                brokers, topic, partitions, limits.limits().documentBytes(), Duration.ofSeconds(timeoutSeconds));
        Inputs inputs = contract == null
                ? source.open(files, Decoding.STANDARD, limits.limits())
                : source.open(files, null, contract, limits.limits());
        try (Produce produce = new Produce(inputs, contract, limits.limits(), work.capacity());
                ProgressLine progress = new ProgressLine(terminal, quiet)) {
            Produce.Delivery delivery = produce.to(destination, progress);
            progress.close();
            terminal.out()
                    .printf(
                            Locale.ROOT,
                            "%,d documents sent to %s, %,d not sent%n",
                            delivery.sent(),
                            topic,
                            delivery.failed());
            return delivery.failed() > 0 ? ExitStatus.REJECTED_OR_DIFFERENT : ExitStatus.OK;
        }
    }
}
