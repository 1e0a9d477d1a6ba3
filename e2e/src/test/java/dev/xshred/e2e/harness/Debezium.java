package dev.xshred.e2e.harness;

import dev.xshred.pipeline.connect.ConnectorConfig;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Debezium's PostgreSQL connector in place of a pipeline's poller, set up as the manual's example has it. */
public final class Debezium {
    private static final Path EXAMPLE = Path.of("..", "docs", "examples", "debezium-postgresql.json");

    private final TestPipeline pipeline;
    private final Map<String, String> settings = new LinkedHashMap<>();

    public Debezium(TestPipeline pipeline) {
        this.pipeline = pipeline;
        JsonMapper.shared().readTree(EXAMPLE).forEachEntry((key, value) -> settings.put(key, value.asString()));
        URI address = URI.create(pipeline.source().settings().url().substring("jdbc:".length()));
        settings.putAll(Map.of(
                "topic.prefix", pipeline.name(),
                "slot.name", pipeline.name(),
                "database.hostname", address.getHost(),
                "database.port", Integer.toString(address.getPort()),
                "database.dbname", pipeline.source().name(),
                "database.user", "postgres",
                "database.password", "${env:" + SharedStack.PASSWORD_VARIABLE + "}",
                "column.include.list", "public.documents.(id|xml)",
                "poll.interval.ms", "100"));
        pipeline.fromTopic(pipeline.name() + ".public.documents").withTransform("field", "xml");
    }

    public String name() {
        return pipeline.name() + "-debezium";
    }

    public Debezium with(Map<String, String> more) {
        settings.putAll(more);
        return this;
    }

    /** Leaves out every setting that starts so. */
    public Debezium without(String prefix) {
        settings.keySet().removeIf(setting -> setting.startsWith(prefix));
        return this;
    }

    /** Creates Debezium's connector and the sink. */
    public void deploy() throws SQLException {
        pipeline.source().execute("CREATE PUBLICATION xshred FOR TABLE documents");
        pipeline.connect().put(new ConnectorConfig(name(), settings));
        pipeline.deploy();
    }
}
