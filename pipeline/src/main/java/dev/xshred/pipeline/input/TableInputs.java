package dev.xshred.pipeline.input;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Retries;
import dev.xshred.database.source.Page;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceRow;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.pipeline.PipelineException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The rows of a source table, in key order. */
public final class TableInputs implements Inputs {

    private final ConnectionSettings connection;
    private final Retries retries;
    private final Poller poller;
    private final Measure total;

    private final Queue<Input> page = new ArrayDeque<>();
    private boolean ended;

    /** @param patience how long to retry a page after a transient error */
    public TableInputs(ConnectionSettings connection, SourceSpec spec, Duration patience) {
        this.connection = connection;
        this.retries = new Retries(connection, "read from", patience, fault -> {});
        try {
            this.poller = Poller.open(connection, spec, Position.START);
        } catch (SQLException e) {
            throw failure(connection, e);
        }
        this.total = new Measure(() -> {
            try (Poller counter = Poller.open(connection, spec, Position.START)) {
                return counter.count();
            }
        });
    }

    /** Does not keep the driver's error as the cause, since its message may quote a value. */
    public static PipelineException failure(ConnectionSettings source, SQLException error) {
        return new PipelineException(
                "cannot read from " + source + ": " + source.dialect().describe(error));
    }

    @Override
    public @Nullable Input next() {
        while (page.isEmpty() && !ended) {
            page.addAll(nextPage());
        }
        return page.poll();
    }

    /** In place of {@link #next}: as many rows as one query gives. Empty after the last. */
    public List<Input> nextPage() {
        if (ended) {
            return List.of();
        }
        Page read = retries.run(poller::poll);
        ended = read.endsRun();

        return read.rows().stream().map(TableInputs::input).toList();
    }

    public static Input input(SourceRow row) {
        return new Input(row.key(), row.document(), row.refusal(), InputKind.SOURCE_ROW, row.version(), row.readAt());
    }

    @Override
    public OptionalDouble progress(long done) {
        return total.share(done);
    }

    @Override
    public void close() {
        try {
            poller.close();
        } catch (SQLException e) {
            throw failure(connection, e);
        }
    }
}
