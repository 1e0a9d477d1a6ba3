package dev.xshred.cli.cluster;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.Passwords;
import dev.xshred.cli.Terminal;
import dev.xshred.cli.connect.ConnectClient;
import dev.xshred.cli.connect.ConnectOptions;
import dev.xshred.cli.connect.ConnectorConfig;
import dev.xshred.cli.connect.KafkaOptions;
import dev.xshred.cli.database.TargetLogin;
import dev.xshred.cli.pipeline.Connectors;
import dev.xshred.cli.pipeline.Deployment;
import dev.xshred.cli.pipeline.Pipeline;
import dev.xshred.cli.pipeline.PipelineFile;
import dev.xshred.database.SetupException;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.StoredLedger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "status",
        description = {
            "Show a pipeline's tasks, its lag, its documents and the commonest reasons for rejection.",
            "Exits with 2 if a connector is missing or has failed."
        },
        footer = "  xshred status orders.pipeline.json --bootstrap-server kafka:9092")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class StatusCommand implements Callable<Integer> {
    private static final int REASONS_SHOWN = 10;

    @Mixin
    private PipelineArgument pipelineFile = new PipelineArgument();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Mixin
    private TargetLogin target;

    @Mixin
    private ConnectOptions connect;

    @Mixin
    private KafkaOptions kafka;

    private final Terminal terminal;

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
        this.target = new TargetLogin(terminal);
    }

    @Override
    public Integer call() throws IOException {
        PipelineStatus status = gather(pipelineFile.read());
        if (json) {
            terminal.out().println(JsonMapper.shared().writeValueAsString(status));
        } else {
            status.print(terminal.out());
        }
        status.problems().forEach(problem -> terminal.err().println("xshred status: " + problem));
        return status.exitStatus();
    }

    /** When one server is down, what the others say matters most, so each is asked whatever came before. */
    private PipelineStatus gather(PipelineFile described) throws IOException {
        Pipeline pipeline = described.pipeline();
        ConnectClient client = connect.client(described.connectUrl());
        Optional<Properties> brokers = kafka.settings(described.bootstrapServers());
        List<String> problems = new ArrayList<>();

        List<PipelineStatus.Part> parts = new ArrayList<>();
        try {
            for (ConnectorConfig connector : Connectors.of(pipeline)) {
                parts.addAll(PipelineStatus.Part.of(connector.name(), client.status(connector.name())));
            }
            problems.addAll(new Deployment(client, pipeline, connect.timeout()).moves());
        } catch (CommandException e) {
            problems.add(describe(e));
        }

        PipelineStatus.Documents documents = null;
        List<Lag> lag = null;
        try (StoredLedger ledger = pipeline.ledger(login(pipeline))) {
            documents = documents(ledger, pipeline);
            if (brokers.isPresent()) {
                lag = Lag.of(brokers.get(), pipeline.topic().name(), ledger.offsets(), connect.timeout());
            }
        } catch (CommandException | SetupException e) {
            problems.add(describe(e));
        }
        return new PipelineStatus(pipeline.name(), parts, documents, lag, problems);
    }

    private ConnectionSettings login(Pipeline pipeline) {
        target.defaultTo(pipeline.target());
        return target.testedConnection();
    }

    private static PipelineStatus.Documents documents(StoredLedger ledger, Pipeline pipeline) {
        Map<Status, Long> counts = ledger.counts();
        return new PipelineStatus.Documents(
                counts.getOrDefault(Status.LOADED, 0L),
                counts.getOrDefault(Status.REJECTED, 0L),
                counts.getOrDefault(Status.DELETED, 0L) + counts.getOrDefault(Status.REPLACED, 0L),
                ledger.deletedWithRows(),
                ledger.outdated(pipeline.contract().fingerprint()),
                ledger.reasons(REASONS_SHOWN));
    }

    private static String describe(Exception error) {
        return Passwords.hide(String.valueOf(error.getMessage()));
    }
}
