package dev.xshred.database.load;

import dev.xshred.database.connection.Refusal;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Writes a batch in one transaction or, if the database refuses it, in as many as it takes to leave the guilty out. */
final class BatchWriter {
    /** Half of a batch may beat a time-out that the whole keeps meeting. */
    private static final int TRIES_BEFORE_HALVING = 3;

    private enum Attempt {
        /** It may be halved. */
        SHARED,
        ALONE,
        /** It may have lost a race with another writer, whom it can now name, or have met rows that outlived their root. */
        SECOND
    }

    private final Sessions sessions;
    private final Claims claims;
    private final Loader.Listener listener;

    BatchWriter(Sessions sessions, Claims claims, Loader.Listener listener) {
        this.sessions = sessions;
        this.claims = claims;
        this.listener = listener;
    }

    /**
     * @param groups in order. One is split only if it is refused by itself
     * @return an outcome for each change, except those whose claim has ended
     */
    List<Outcome> write(List<List<Fitted>> groups) {
        List<Fitted> batch = groups.stream().flatMap(List::stream).toList();
        try {
            return commit(batch, batch.size() > 1 ? Attempt.SHARED : Attempt.ALONE, null);
        } catch (Refusal refusal) {
            if (batch.size() == 1) {
                return writeAgain(batch);
            }
            List<List<Fitted>> parts =
                    groups.size() > 1 ? groups : batch.stream().map(List::of).toList();
            List<Outcome> outcomes = new ArrayList<>(write(parts.subList(0, parts.size() / 2)));
            outcomes.addAll(write(parts.subList(parts.size() / 2, parts.size())));
            return outcomes;
        }
    }

    private List<Outcome> writeAgain(List<Fitted> one) {
        try {
            return commit(one, Attempt.SECOND, null);
        } catch (Refusal refusal) {
            Finding reason = one.get(0).content() instanceof Content.Deleted
                    ? Finding.of(
                            FindingCode.DELETE_REFUSED, "the database refused to delete the rows: " + refusal.reason())
                    : Finding.of(FindingCode.REFUSED, "the database refused the document: " + refusal.reason());
            return commit(one, Attempt.ALONE, reason);
        }
    }

    /** @param rejection null unless the changes are only to be booked as rejected */
    private List<Outcome> commit(List<Fitted> batch, Attempt attempt, @Nullable Finding rejection) {
        while (true) {
            Map<Partition, Claim> held = claims.held();
            List<Fitted> wanted =
                    batch.stream().filter(change -> isWanted(change, held)).toList();
            if (wanted.isEmpty()) {
                return List.of();
            }
            AtomicInteger tries = new AtomicInteger();
            AtomicLong start = new AtomicLong();
            Sessions.Work<Session.Written> work = session -> {
                if (tries.incrementAndGet() > TRIES_BEFORE_HALVING && attempt == Attempt.SHARED) {
                    throw new Refusal("cannot write a batch", "it keeps failing");
                }
                start.set(System.nanoTime());
                List<Fitted> changes = wanted.stream()
                        .map(change -> session.fitter().equals(change.fitter())
                                ? change
                                : session.fitter().fit(change.incoming()))
                        .map(change -> rejection == null ? change : change.rejected(rejection))
                        .toList();
                return session.write(changes, held, attempt == Attempt.SECOND, listener);
            };
            Session.Written written = rejection == null ? sessions.run(work) : sessions.ask(work);
            written.claims().forEach(claims::update);
            if (written.outcomes().isPresent()) {
                listener.committed(written.outcomes().get(), Duration.ofNanos(System.nanoTime() - start.get()));
                return written.outcomes().get();
            }
        }
    }

    private static boolean isWanted(Fitted change, Map<Partition, Claim> held) {
        if (!(change.incoming() instanceof Incoming.FromTopic read)) {
            return true;
        }
        Claim claim = held.get(read.record().partition());
        return claim != null && claim.epoch() == read.record().epoch();
    }
}
