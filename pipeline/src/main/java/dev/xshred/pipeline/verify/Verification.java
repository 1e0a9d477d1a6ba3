package dev.xshred.pipeline.verify;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.change.Change;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.FileSource;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.TableInputs;
import dev.xshred.pipeline.input.Work;
import dev.xshred.pipeline.produce.PolledTopic;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run that reads a source again, shreds it, and compares it with the tables. */
public final class Verification {
    private final PipelineTarget target;
    private final Verifier.Options options;
    private final Capacity capacity;
    private final Shredder shredder;
    private final String run = UUID.randomUUID().toString();

    public Verification(PipelineTarget target, Verifier.Options options, Capacity capacity) {
        this.target = target;
        this.options = options;
        this.capacity = capacity;
        this.shredder = new Shredder(target.requiredContract(), target.limits());
    }

    public Tally ofFiles(FileSource files, VerifyListener listener) {
        return verify(files.open(target.limits(), target.requiredContract()), null, listener);
    }

    /** @param topic that of the pipeline's poller, if it has one and this is its source */
    public Tally ofTable(
            ConnectionSettings connection, SourceSpec spec, @Nullable PolledTopic topic, VerifyListener listener) {
        try (Poller poller = Poller.open(connection, spec, Position.START)) {
            BiConsumer<List<String>, Consumer<List<Input>>> finder = (keys, pages) -> {
                try {
                    poller.find(
                            keys,
                            rows -> pages.accept(
                                    rows.stream().map(TableInputs::input).toList()));
                } catch (SQLException e) {
                    throw TableInputs.failure(connection, e);
                }
            };
            Tally tally = verify(
                    new TableInputs(connection, spec, target.patience()),
                    (keys, pages) -> finder.accept(
                            keys,
                            page -> pages.accept(page.stream().map(this::shred).iterator())),
                    listener);
            if (topic != null && options.repair()) {
                try (Transactions transactions = new Transactions(target.connection(), target.patience())) {
                    TopicDeletes.send(
                            new StoredLedger(transactions, target.settings()),
                            (keys, found) -> finder.accept(keys, page -> page.forEach(found)),
                            topic);
                }
            }
            return tally;
        } catch (SQLException e) {
            throw TableInputs.failure(connection, e);
        }
    }

    private Tally verify(Inputs inputs, Verifier.@Nullable Rereader rereader, VerifyListener listener) {
        var tables = new Verifier.Target(
                target.connection(),
                target.settings(),
                Mapping.of(target.requiredContract(), target.limits()),
                target.patience(),
                capacity.batchBytes());
        Work<Incoming.Direct> shredding = Work.shredding(
                target.requiredContract(),
                target.limits(),
                this::shred,
                document -> ((Change.Upsert) document.change()).rows().heapBytes());
        listener.started(inputs);
        try (InOrder<Incoming.Direct> documents = capacity.inOrder(inputs, shredding)) {
            Tally tally = Verifier.verify(documents.iterator(), rereader, tables, options, listener);
            listener.finished(tally);
            return tally;
        }
    }

    private Incoming.Direct shred(Input input) {
        return input.incoming(input.shred(shredder::shred), run);
    }
}
