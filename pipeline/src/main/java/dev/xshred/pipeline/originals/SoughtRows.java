package dev.xshred.pipeline.originals;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Sought;
import dev.xshred.database.source.Page;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceRow;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.stored.Spool;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.TableInputs;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The source rows of some ledger entries, as they are now. */
final class SoughtRows implements Inputs {
    private static final int KEYS_AT_ONCE = 200;

    private final Iterator<String> sought;
    private final long size;
    private final ConnectionSettings connection;
    private final Poller poller;
    private final AtomicLong taken = new AtomicLong();
    private Iterator<SourceRow> page = Collections.emptyIterator();
    private List<String> keys = List.of();

    /** Null once the current keys have no more rows. */
    private @Nullable Position after;

    SoughtRows(Spool sought, ConnectionSettings connection, SourceSpec spec) {
        this.sought = sought.iterator();
        this.size = sought.size();
        this.connection = connection;
        try {
            this.poller = Poller.open(connection, spec, Position.START);
        } catch (SQLException e) {
            throw TableInputs.failure(connection, e);
        }
    }

    @Override
    public @Nullable Input next() {
        while (!page.hasNext() && (after != null || sought.hasNext())) {
            if (after == null) {
                keys = Spool.take(sought, KEYS_AT_ONCE).stream()
                        .map(line -> Sought.parse(line).sourceKey())
                        .toList();
                taken.addAndGet(keys.size());
            }
            turnPage(Objects.requireNonNullElse(after, Position.START));
        }
        return page.hasNext() ? TableInputs.input(page.next()) : null;
    }

    private void turnPage(Position from) {
        try {
            Page found = poller.find(keys, from);
            page = found.rows().iterator();
            after = found.endsRun()
                    ? null
                    : found.rows().get(found.rows().size() - 1).position();
        } catch (SQLException e) {
            throw TableInputs.failure(connection, e);
        }
    }

    @Override
    public OptionalDouble progress(long done) {
        return OptionalDouble.of((double) done / size);
    }

    @Override
    public void close() {
        try {
            poller.close();
        } catch (SQLException e) {
            throw TableInputs.failure(connection, e);
        }
    }
}
