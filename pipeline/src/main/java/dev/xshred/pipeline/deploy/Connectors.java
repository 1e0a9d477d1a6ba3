package dev.xshred.pipeline.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.contract.SourceHints;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.transform.ContractSetting;
import dev.xshred.transform.Converters;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.json.JsonMapper;

/** Builds the configurations of a pipeline's connectors. The pipeline's own settings win over those chosen here. */
public final class Connectors {
    static final String TRANSFORM = "transforms.shred.";

    static final String FINGERPRINT = "contract.fingerprint";

    private static final String CONTRACT = TRANSFORM + "contract";

    /** Connect keeps a connector's settings, and each task's with a few more, in one record of at most 1 MiB. */
    private static final int LARGEST_SETTINGS = 1_040_000;

    private static final int MEBIBYTE = 1 << 20;

    private Connectors() {}

    /** The source, if the pipeline has one, and then the sink. */
    public static List<ConnectorConfig> of(Pipeline pipeline) {
        return pipeline.hasSource() ? List.of(source(pipeline), sink(pipeline)) : List.of(sink(pipeline));
    }

    /** As {@link #of}, without the contract, which takes seconds to pack if it is large. */
    static List<ConnectorConfig> outlines(Pipeline pipeline) {
        return pipeline.hasSource() ? List.of(source(pipeline), sinkOutline(pipeline)) : List.of(sinkOutline(pipeline));
    }

    public static ConnectorConfig source(Pipeline pipeline) {
        Map<String, String> config = new LinkedHashMap<>();
        config.put("connector.class", "dev.xshred.source.XmlSourceConnector");
        config.put("topic", pipeline.topic().name());
        config.putAll(pipeline.source());
        Map<String, String> chosen = converters(Converters.STRING);

        chosen.putAll(fromContract(pipeline));
        chosen.put("max.document.bytes", Integer.toString(pipeline.maxDocumentBytes()));

        producerSettings(pipeline.maxDocumentBytes())
                .forEach((key, value) -> chosen.put("producer.override." + key, value));
        chosen.put(
                "topic.creation.default.partitions",
                Integer.toString(pipeline.topic().partitions()));
        chosen.put("topic.creation.default.replication.factor", "-1");
        topicSettings(pipeline.maxDocumentBytes())
                .forEach((key, value) -> chosen.put("topic.creation.default." + key, value));
        return completed(pipeline.sourceName(), config, chosen);
    }

    /** For a producer of documents up to this size. */
    public static Map<String, String> producerSettings(int documentBytes) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("max.request.size", Long.toString(recordBytes(documentBytes)));
        settings.put("buffer.memory", Long.toString(batchBytes(documentBytes) + 16 * MEBIBYTE));
        settings.put("compression.type", "lz4");
        settings.put("batch.size", Integer.toString(MEBIBYTE / 4));
        settings.put("linger.ms", "20");
        settings.put("enable.idempotence", "true");
        return settings;
    }

    /** For a topic of documents up to this size. */
    public static Map<String, String> topicSettings(int documentBytes) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("max.message.bytes", Long.toString(batchBytes(documentBytes)));
        // The topic always holds each document's last version, for a replay.
        settings.put("cleanup.policy", "compact");
        // Kafka would otherwise keep a replaced document, with its personal data, until half of the topic is
        // uncompacted.
        settings.put("max.compaction.lag.ms", Long.toString(Duration.ofDays(14).toMillis()));
        return settings;
    }

    /** Room beside the largest document for its key and header. */
    private static long recordBytes(int documentBytes) {
        return (long) documentBytes + MEBIBYTE;
    }

    /** Room for data that compression makes larger. */
    private static long batchBytes(int documentBytes) {
        return recordBytes(documentBytes) + recordBytes(documentBytes) / 64;
    }

    /** The contract is there once: the sink takes it from its transform. Throws if Connect could not store it. */
    public static ConnectorConfig sink(Pipeline pipeline) {
        ConnectorConfig outline = sinkOutline(pipeline);
        if (outline.config().containsKey(CONTRACT)) {
            return outline;
        }
        int bytes = pipeline.contract().selfContainedJson().getBytes(UTF_8).length;
        if (bytes > ContractSetting.LARGEST) {
            throw tooLarge(bytes + " bytes with its XSD files, and the limit is " + ContractSetting.LARGEST);
        }
        ConnectorConfig sink = outline.with(CONTRACT, ContractSetting.of(pipeline.contract()));
        int stored = JsonMapper.shared().writeValueAsBytes(sink.config()).length;
        if (stored > LARGEST_SETTINGS) {
            throw tooLarge(bytes + " bytes with its XSD files. Packed, the sink's settings take " + stored
                    + ", and Connect stores at most " + LARGEST_SETTINGS);
        }
        return sink;
    }

    private static PipelineException tooLarge(String size) {
        return new PipelineException("nothing was deployed. The contract has " + size + ".\nPut it and its XSD files on"
                + " every worker, and give its path there as \"contract\" in the file's \"transform\".");
    }

    static ConnectorConfig sinkOutline(Pipeline pipeline) {
        Map<String, String> config = new LinkedHashMap<>();
        config.put("connector.class", "dev.xshred.sink.XmlSinkConnector");
        config.put("topics", pipeline.topic().name());
        config.put("pipeline", pipeline.name());
        config.putAll(pipeline.target());
        Map<String, String> chosen = converters(Converters.BYTES);

        Optional.ofNullable(pipeline.targetSchema()).ifPresent(schema -> chosen.put("target.schema", schema));
        chosen.putAll(keepingNulls(pipeline.target()));
        chosen.put("tasks.max", Integer.toString(pipeline.topic().partitions()));
        chosen.put("consumer.override.isolation.level", "read_committed");
        // A sink that starts first would otherwise have the topic made with the broker's size limit and retention.
        chosen.put("consumer.override.allow.auto.create.topics", "false");

        // A poll is decompressed before the sink can count its memory. The first setting bounds it for LZ4, the second
        // for any codec.
        chosen.put("consumer.override.fetch.max.bytes", Integer.toString(MEBIBYTE / 8));
        chosen.put("consumer.override.max.poll.records", "8");
        chosen.put("transforms", "shred");
        chosen.put(TRANSFORM + "type", "dev.xshred.transform.ShredXml");
        chosen.put(TRANSFORM + "max.document.bytes", Integer.toString(pipeline.maxDocumentBytes()));
        pipeline.transform().forEach((key, value) -> chosen.put(TRANSFORM + key, value));
        chosen.put(FINGERPRINT, pipeline.contract().fingerprint());
        return completed(pipeline.sinkName(), config, chosen);
    }

    /** A {@code worker.} setting says that the workers set the connector's client up, and may refuse any override. */
    private static ConnectorConfig completed(String name, Map<String, String> config, Map<String, String> chosen) {
        if (config.keySet().stream().anyMatch(setting -> setting.startsWith("worker."))) {
            chosen.keySet().removeIf(setting -> setting.contains(".override."));
        }
        chosen.forEach(config::putIfAbsent);
        return new ConnectorConfig(name, config);
    }

    /** The columns that the contract reads, and the table and columns that it names as its usual source. */
    private static Map<String, String> fromContract(Pipeline pipeline) {
        Map<String, String> config = new LinkedHashMap<>();
        SourceHints hints = pipeline.contract().source();
        // A query sends all its columns anyway.
        if (!pipeline.source().containsKey("query")) {
            Optional.ofNullable(hints.qualifiedTable()).ifPresent(table -> config.put("table", table));
            Set<String> read = new TreeSet<>(pipeline.contract().sourceColumns());
            if (!read.isEmpty()) {
                config.put("source.columns", String.join(",", read));
            }
        }
        if (hints.keyColumn() != null) {
            config.put("key.column", hints.keyColumn());
        }
        if (hints.xmlColumn() != null) {
            config.put("xml.column", hints.xmlColumn());
        }
        return config;
    }

    /** Bytes are all that the sink needs: ShredXml reads JSON itself, and JsonConverter fails on long documents. */
    private static Map<String, String> converters(String forKeys) {
        Map<String, String> config = new LinkedHashMap<>();
        config.put("key.converter", forKeys);
        config.put("value.converter", Converters.BYTES);
        // Named, because a worker may have another default, and both ends must agree.
        config.put("header.converter", "org.apache.kafka.connect.storage.SimpleHeaderConverter");
        return config;
    }

    /** By default these converters replace a null with its column's default. */
    private static Map<String, String> keepingNulls(Map<String, String> sink) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (String converter : List.of(Converters.KEY, Converters.VALUE)) {
            if (Converters.is(sink.get(converter), "org.apache.kafka.connect.json.JsonConverter")) {
                settings.put(converter + ".replace.null.with.default", "false");
            } else if (sink.getOrDefault(converter, "").strip().startsWith("io.confluent.connect.avro.")) {
                settings.put(converter + ".ignore.default.for.nullables", "true");
            }
        }
        return settings;
    }
}
