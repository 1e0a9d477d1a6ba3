package dev.xshred.pipeline.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.pipeline.input.Input;
import dev.xshred.transform.DocumentHeader;
import dev.xshred.transform.DocumentHeader.Content;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes documents as the source connector does. What cannot be read, or does not fit a record, becomes a small record
 * that the sink records in the ledger as rejected.
 */
final class Sender implements AutoCloseable {
    private static final byte[] NOTHING = new byte[0];
    private static final Finding TOO_LARGE = Finding.of(
            FindingCode.RECORD_TOO_LARGE,
            "the document does not fit a record (the topic's max.message.bytes, or the producer's max.request.size)");

    /** All that is kept of a document while the brokers have not answered. */
    private record Label(String key, String name, @Nullable SourceVersion version, Instant readAt) {}

    private record Refused(Label label, Finding reason) {}

    private final Destination destination;
    private final Consumer<String> notes;
    private final Producer<String, byte[]> producer;
    private final int recordBytes;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    /** Callbacks run on the producer's own thread, which must not send. */
    private final Queue<Refused> refused = new ConcurrentLinkedQueue<>();

    private volatile @Nullable Exception fault;

    Sender(Destination destination, Consumer<String> notes) {
        this.destination = destination;
        this.notes = notes;
        Properties settings = destination.producerSettings();
        try {
            this.producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
        } catch (KafkaException e) {
            throw destination.failure(e);
        }
        this.recordBytes = Integer.parseInt(
                settings.getProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG).strip());
    }

    void send(String key, Input input) {
        checkHealth();
        sendRefused();
        Xml xml = input.document().xml();
        byte[] value =
                xml instanceof Xml.Text text ? text.utf8() : xml instanceof Xml.Bytes bytes ? bytes.bytes() : NOTHING;
        Label label = new Label(key, input.name(), input.version(), input.readAt());
        Finding refusal = input.refusal() != null || value.length <= destination.documentBytes()
                ? input.refusal()
                : Finding.of(
                        FindingCode.LIMIT,
                        "the document is larger than the limit of " + destination.documentBytes() + " bytes");
        Content content =
                xml == null || refusal != null ? Content.NONE : xml instanceof Xml.Text ? Content.TEXT : Content.BINARY;
        write(
                key,
                content == Content.NONE ? NOTHING : value,
                header(label, content, refusal, input.document().source()),
                (written, error) -> {
                    if (error instanceof RecordTooLargeException) {
                        refused.add(new Refused(label, refusal != null ? refusal : TOO_LARGE));
                    } else {
                        settle(label, refusal, error);
                    }
                });
    }

    /** The header dates the tombstone, so that it deletes no version that was read after it. */
    void delete(String key, @Nullable SourceVersion version, Instant readAt) {
        checkHealth();
        Label label = new Label(key, key, version, readAt);
        write(key, null, header(label, Content.NONE, null, Map.of()), (written, error) -> settle(label, null, error));
    }

    /**
     * Sends a rejection for each record that was too large. It omits the source columns, which may be what did not fit.
     */
    private void sendRefused() {
        while (!refused.isEmpty()) {
            Refused next = refused.remove();
            write(
                    next.label().key(),
                    NOTHING,
                    header(next.label(), Content.NONE, next.reason(), Map.of()),
                    (written, error) -> settle(next.label(), next.reason(), error));
        }
    }

    private DocumentHeader header(
            Label label, Content content, @Nullable Finding refusal, Map<String, @Nullable String> source) {
        return new DocumentHeader(label.key(), label.version(), label.readAt(), content, refusal, source, recordBytes);
    }

    private void write(String key, byte @Nullable [] value, DocumentHeader header, Callback answered) {
        var record = new ProducerRecord<>(destination.topic(), key, value);
        record.headers().add(DocumentHeader.NAME, header.encode().getBytes(UTF_8));
        try {
            var unused = producer.send(record, answered);
        } catch (KafkaException e) {
            throw destination.failure(e);
        }
    }

    private void settle(Label label, @Nullable Finding refusal, @Nullable Exception error) {
        if (error != null) {
            fault = error;
        } else if (refusal == null) {
            sent.incrementAndGet();
        } else {
            failed.incrementAndGet();
            notes.accept("Not sent, " + label.name() + ": " + refusal);
        }
    }

    /** Returns once the brokers have every record. */
    void finish() {
        producer.flush();
        sendRefused();
        producer.flush();
        checkHealth();
    }

    private void checkHealth() {
        Exception error = fault;
        if (error != null) {
            throw destination.failure(error);
        }
    }

    long sent() {
        return sent.get();
    }

    long failed() {
        return failed.get();
    }

    @Override
    public void close() {
        producer.close(fault == null ? destination.timeout() : Duration.ZERO);
    }
}
