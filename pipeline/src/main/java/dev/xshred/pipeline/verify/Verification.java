package dev.xshred.pipeline.verify;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.load.Incoming;
import dev.xshred.database.load.Mapping;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.verify.Tally;
import dev.xshred.database.verify.Verifier;
import dev.xshred.engine.Shredder;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.FileSelection;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.TableInputs;
import java.sql.SQLException;
import java.util.UUID;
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

    public Tally ofFiles(FileSelection files, VerifyListener listener) {
        return verify(files.open(target.limits()), null, listener);
    }

    public Tally ofTable(ConnectionSettings connection, SourceSpec spec, VerifyListener listener) {
        try (Poller finder = Poller.open(connection, spec, Position.START)) {
            Verifier.Rereader rereader = (keys, pages) -> {
                try {
                    finder.find(
                            keys,
                            rows -> pages.accept(rows.stream()
                                    .map(TableInputs::input)
                                    .map(this::shred)
                                    .toList()));
                } catch (SQLException e) {
                    throw TableInputs.failure(connection, e);
                }
            };
            return verify(new TableInputs(connection, spec, target.patience()), rereader, listener);
        } catch (SQLException e) {
            throw TableInputs.failure(connection, e);
        }
    }

    private Tally verify(Inputs inputs, Verifier.@Nullable Rereader rereader, VerifyListener listener) {
        var tables = new Verifier.Target(
                target.connection(), target.settings(), Mapping.of(target.requiredContract()), target.patience());
        listener.started(inputs);
        try (InOrder<Incoming> documents = capacity.inOrder(inputs, this::shred)) {
            Tally tally = Verifier.verify(documents.iterator(), rereader, tables, options, listener);
            listener.finished(tally);
            return tally;
        }
    }

    private Incoming shred(Input input) {
        return input.incoming(input.shred(shredder::shred), run);
    }
}
