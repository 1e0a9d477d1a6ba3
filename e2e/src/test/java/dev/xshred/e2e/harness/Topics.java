package dev.xshred.e2e.harness;

import static org.awaitility.Awaitility.await;

import dev.xshred.stack.LocalStack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** What an operator does to the broker's topics. */
public record Topics(LocalStack stack) {
    public void create(String topic, int partitions) throws ExecutionException, InterruptedException {
        stack.broker().createTopic(topic, partitions, Map.of());
    }

    /** Deletes the topic, and makes an empty one of its name. */
    public void recreate(String topic, int partitions) throws ExecutionException, InterruptedException {
        try (Admin admin = stack.broker().admin()) {
            admin.deleteTopics(List.of(topic)).all().get();
        }
        create(topic, partitions);
    }

    public void growTo(String topic, int partitions) throws ExecutionException, InterruptedException {
        try (Admin admin = stack.broker().admin()) {
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                    .all()
                    .get();
        }
    }

    public void send(List<ProducerRecord<String, String>> records) throws ExecutionException, InterruptedException {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", stack.broker().address(), "enable.metrics.push", false),
                new StringSerializer(),
                new StringSerializer())) {
            for (Future<?> sent : records.stream().map(producer::send).toList()) {
                sent.get();
            }
        }
    }

    /** Every committed record; none if there is no such topic. */
    public List<ConsumerRecord<String, String>> read(String topic) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                stack.broker().address(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "enable.metrics.push",
                false,
                "fetch.max.wait.ms",
                10);
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList());
            consumer.endOffsets(consumer.assignment())
                    .forEach((partition, end) -> await().atMost(TestPipeline.PATIENCE)
                            .pollInSameThread()
                            .pollInterval(Duration.ofMillis(1))
                            .until(() -> {
                                consumer.poll(Duration.ofMillis(20)).forEach(records::add);
                                return consumer.position(partition) >= end;
                            }));
        }
        return records;
    }
}
