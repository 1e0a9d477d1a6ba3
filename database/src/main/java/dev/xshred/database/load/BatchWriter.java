package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.connection.Refusal;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Fitter;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a batch in one transaction or, if the database refuses it, rejects the offending documents and writes the
 * rest. It finds them by having the database try each document in one request, and where that does not find them all,
 * by halving the batch.
 */
final class BatchWriter {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);

    /** Half of a batch may finish within a timeout that the whole batch keeps hitting. */
    private static final int TRIES_BEFORE_HALVING = 3;

    /** If one in this many documents was refused, the next batch is screened before any attempt to write it. */
    private static final int SUSPICIOUS_SHARE = 200;

    /** In a smaller batch the key lookups are too cheap to be worth skipping. */
    private static final int FEWEST_TO_PRESUME = 100;

    private final Sessions sessions;
    private final Claims claims;
    private final Loader.Listener listener;
    private boolean suspicious;

    /** True until a key that was presumed new turns out to exist. See {@link StateReader#presumingNew}. */
    private boolean presumesNew = true;

    BatchWriter(Sessions sessions, Claims claims, Loader.Listener listener) {
        this.sessions = sessions;
        this.claims = claims;
        this.listener = listener;
    }

    /**
     * @param groups in order. One is split only if it is refused by itself
     * @return an outcome for each change, except those of partitions that are no longer owned
     */
    List<Outcome> write(List<List<Fitted>> groups) {
        var refused = new IdentityHashMap<Incoming, Finding>();
        List<Fitted> batch = flat(groups);
        boolean mayScreen = !suspicious || screen(batch, refused);
        List<Outcome> outcomes = write(groups, refused, mayScreen);
        suspicious = !refused.isEmpty() && refused.size() * SUSPICIOUS_SHARE >= batch.size();
        return outcomes;
    }

    /**
     * @param refused collects the refusals that are found
     * @param mayScreen false once screening has found nothing
     */
    private List<Outcome> write(List<List<Fitted>> groups, Map<Incoming, Finding> refused, boolean mayScreen) {
        List<Fitted> batch = flat(groups);
        try {
            return commit(batch, refused);
        } catch (Refusal refusal) {
            if (batch.size() == 1) {
                refuse(batch, Map.of(0, refusal), refused);
                return sessions.despiteRaces(() -> commit(batch, refused));
            }
        }
        boolean found = mayScreen && screen(batch, refused);
        if (found) {
            try {
                return commit(batch, refused);
            } catch (Refusal still) {
                LOG.debug("Halving a batch that is still refused: {}", still.reason());
            }
        }
        List<List<Fitted>> parts =
                groups.size() > 1 ? groups : batch.stream().map(List::of).toList();
        List<Outcome> outcomes = new ArrayList<>(write(parts.subList(0, parts.size() / 2), refused, found));
        outcomes.addAll(write(parts.subList(parts.size() / 2, parts.size()), refused, found));
        return outcomes;
    }

    /** @return whether it has found any more that are refused */
    private boolean screen(List<Fitted> batch, Map<Incoming, Finding> refused) {
        Map<Partition, Claim> held = claims.held();
        List<Fitted> wanted = wanted(batch, held);
        if (wanted.size() < 2) {
            return false;
        }
        try {
            Map<Integer, Refusal> reasons =
                    sessions.run(limited(session -> session.screen(fittedTo(session, wanted), held.keySet(), refused)));
            refuse(wanted, reasons, refused);
            return !reasons.isEmpty();
        } catch (SetupException e) {
            // Screening is only an optimization. If the error is real, the write will hit it too.
            LOG.info("Cannot have the database try documents one by one: {}", e.getMessage());
            return false;
        }
    }

    /** @param reasons by the place in the batch */
    private void refuse(List<Fitted> batch, Map<Integer, Refusal> reasons, Map<Incoming, Finding> refused) {
        boolean byTrigger =
                reasons.values().stream().anyMatch(reason -> reason.complaint().isPresent());
        List<Trigger> triggers = byTrigger ? sessions.ask(Session::triggers) : List.of();
        reasons.forEach((place, reason) ->
                refused.put(batch.get(place).incoming(), finding(batch.get(place), reason, triggers)));
    }

    /** A trigger's message may quote the row, so it goes in the finding's value and not in its message. */
    private static Finding finding(Fitted change, Refusal refusal, List<Trigger> triggers) {
        boolean deletes = change.content() instanceof Content.Deleted;
        List<Trigger> suspects =
                refusal.complaint().map(complaint -> complaint.among(triggers)).orElse(List.of());
        List<String> tables = suspects.stream().map(Trigger::table).distinct().toList();
        String message = (deletes ? "the database refused to delete the rows: " : "the database refused the document: ")
                + refusal.reason()
                + (suspects.isEmpty()
                        ? ""
                        : suspects.stream()
                                .map(Trigger::toString)
                                .collect(Collectors.joining(" or ", "; the trigger is ", "")));
        return new Finding(
                deletes ? FindingCode.DELETE_REFUSED : FindingCode.REFUSED,
                tables.size() == 1 ? tables.get(0) : null,
                null,
                null,
                message,
                refusal.complaint().map(Trigger.Complaint::words).orElse(null));
    }

    private List<Outcome> commit(List<Fitted> batch, Map<Incoming, Finding> refused) {
        SharedRace race = new SharedRace();
        while (true) {
            Map<Partition, Claim> held = claims.held();
            List<Fitted> wanted = wanted(batch, held);
            if (wanted.isEmpty()) {
                return List.of();
            }
            AtomicLong start = new AtomicLong();
            boolean presumes = presumesNew
                    && wanted.size() >= FEWEST_TO_PRESUME
                    && sessions.latest().isFirstFill();
            Sessions.Work<Session.Written> work = session -> {
                start.set(System.nanoTime());
                return session.write(fittedTo(session, wanted), held, refused, race, presumes, listener);
            };
            Session.Written written;
            try {
                written = sessions.run(batch.size() > 1 ? limited(work) : work);
            } catch (Refusal refusal) {
                presumesNew &= !presumes;
                if (race.isWorthAnotherTry() || presumes) {
                    continue;
                }
                throw refusal;
            }
            written.claims().forEach(claims::update);
            if (written.outcomes().isPresent()) {
                listener.committed(written.outcomes().get(), Duration.ofNanos(System.nanoTime() - start.get()));
                return written.outcomes().get();
            }
        }
    }

    /**
     * Treats work that keeps hitting transient errors as refused, so that its batch is halved. Failed connection
     * attempts do not count.
     */
    private static <T> Sessions.Work<T> limited(Sessions.Work<T> work) {
        AtomicInteger tries = new AtomicInteger();
        return session -> {
            if (tries.incrementAndGet() > TRIES_BEFORE_HALVING) {
                throw new Refusal("cannot write a batch", "it keeps failing", null);
            }
            return work.run(session);
        };
    }

    private static List<Fitted> fittedTo(Session session, List<Fitted> changes) {
        Fitter fitter = session.fitter();
        Map<Fitter, Boolean> alike = new HashMap<>();
        return changes.stream()
                .map(change -> alike.computeIfAbsent(change.fitter(), fitter::fitsLike)
                        ? change
                        : fitter.fit(change.incoming()))
                .toList();
    }

    private static List<Fitted> wanted(List<Fitted> batch, Map<Partition, Claim> held) {
        return batch.stream().filter(change -> isWanted(change, held)).toList();
    }

    private static boolean isWanted(Fitted change, Map<Partition, Claim> held) {
        if (!(change.incoming() instanceof Incoming.FromTopic read)) {
            return true;
        }
        Claim claim = held.get(read.record().partition());
        return claim != null && claim.epoch() == read.record().epoch();
    }

    private static List<Fitted> flat(List<List<Fitted>> groups) {
        return groups.stream().flatMap(List::stream).toList();
    }
}
