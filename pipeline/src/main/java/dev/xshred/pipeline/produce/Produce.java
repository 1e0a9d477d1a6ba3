package dev.xshred.pipeline.produce;

import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.document.Limits;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.ProgressListener;
import dev.xshred.pipeline.input.Work;
import org.jspecify.annotations.Nullable;

/** One run that sends documents to a topic. It starts reading at once, and closes the inputs when it is closed. */
public final class Produce implements AutoCloseable {
    /** @param failed those that reach the sink only as a rejection */
    public record Delivery(long sent, long failed) {}

    private final Inputs inputs;
    private final KeyChooser keys;
    private final InOrder<KeyChooser.Keyed> documents;

    /** @param contract keys the records of files */
    public Produce(Inputs inputs, @Nullable ContractSet contract, Limits limits, Capacity capacity) {
        this.inputs = inputs;
        this.keys = new KeyChooser(contract, limits);
        this.documents = capacity.inOrder(
                inputs,
                new Work<>(
                        keys::of,
                        size -> contract == null ? 0 : contract.heapBytes(limits, size),
                        keyed -> Footprint.of(keyed.key())));
    }

    /** Returns once the brokers have every record. */
    public Delivery to(Destination destination, ProgressListener progress) throws InterruptedException {
        if (destination.createIfMissing()) {
            progress.note("Created the topic " + destination.topic() + ".");
        }
        try (Sender sender = new Sender(destination, progress::note)) {
            progress.follow(inputs, sender::sent);
            for (KeyChooser.Keyed document : documents) {
                KeyChooser.Keyed record = keys.unlessRepeated(document);
                sender.send(record.key(), record.input());
            }
            sender.finish();
            return new Delivery(sender.sent(), sender.failed());
        }
    }

    @Override
    public void close() {
        documents.close();
    }
}
