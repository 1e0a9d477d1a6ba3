package dev.xshred.database.decide;

import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.Pruning;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which documents get the keys that they need.
 *
 * <p>A document that needs a row of another can be written only together with a version of that other which does
 * without the row. Documents that need each other's rows are written or rejected as one group. Groups are taken in
 * turn, each after those that it needs, so no set of documents that could be written together is left out.
 */
final class KeyContest {
    /**
     * A key that a document needs and cannot have.
     *
     * @param holder the document that has it; null if its row has no root
     * @param winner the source key that gets the holder written in this batch, if one does
     */
    record Obstacle(
            FreeKey key, @Nullable String holder, @Nullable String winner) {}

    /**
     * @param taken null if no version reaches the tables
     * @param obstacles what kept the best action from being taken
     */
    record Award(Options options, @Nullable Action taken, List<Obstacle> obstacles) {}

    private static final int FREE = -1;
    private static final int HELD = -2;

    private final List<Options> rivals;
    private final TableState state;
    private final Policy policy;

    /** By document: the rival that owns it or, if nobody does, the first that would write it. */
    private final Map<DocumentId, Integer> keepers = new HashMap<>();

    private final Map<FreeKey, Integer> winners = new HashMap<>();
    private final @Nullable Action[] taken;

    private KeyContest(List<Options> rivals, TableState state, Policy policy) {
        this.rivals = rivals;
        this.state = state;
        this.policy = policy;
        this.taken = new Action[rivals.size()];
        for (int rival = 0; rival < rivals.size(); rival++) {
            DocumentId owned = policy.ownedBy(rivals.get(rival).timeline().before());
            if (owned != null) {
                keepers.put(owned, rival);
            }
            if (bid(rival) instanceof Action.Write write && !state.owners().containsKey(write.document())) {
                keepers.putIfAbsent(write.document(), rival);
            }
        }
    }

    /** @param rivals in the order of arrival, which decides between two that want one free key */
    static List<Award> settle(List<Options> rivals, TableState state, Policy policy) {
        KeyContest contest = new KeyContest(rivals, state, policy);
        List<List<Integer>> needs =
                IntStream.range(0, rivals.size()).mapToObj(contest::needs).toList();
        StrongComponents.of(needs).forEach(contest::tryTogether);
        List<List<Obstacle>> obstacles = IntStream.range(0, rivals.size())
                .mapToObj(contest::obstaclesOfBid)
                .collect(Collectors.toCollection(ArrayList::new));
        for (int rival = 0; rival < rivals.size(); rival++) {
            // A document that failed only because of its group may since have lost a key to another's fallback version.
            if (obstacles.get(rival).isEmpty()) {
                obstacles.set(rival, contest.obstaclesOfBid(rival));
            }
            if (!contest.endsDeleted(rival)) {
                contest.fallBack(rival);
            }
        }
        // Deleted source rows get only the keys that live ones leave. Among them the later arrival wins, as it would if
        // each were written alone.
        for (int rival = rivals.size() - 1; rival >= 0; rival--) {
            if (contest.endsDeleted(rival)) {
                contest.fallBack(rival);
            }
        }
        return IntStream.range(0, rivals.size())
                .mapToObj(rival -> new Award(rivals.get(rival), contest.taken[rival], obstacles.get(rival)))
                .toList();
    }

    /** The preferred action of a source row that is not deleted, if that action needs keys. */
    private Action.@Nullable Owning bid(int rival) {
        List<Action> actions = rivals.get(rival).actions();
        return !actions.isEmpty() && actions.get(0) instanceof Action.Owning owning && !endsDeleted(rival)
                ? owning
                : null;
    }

    private List<Integer> needs(int rival) {
        Action.Owning bid = bid(rival);
        List<Integer> needed = new ArrayList<>(0);
        for (FreeKey key : bid == null ? List.<FreeKey>of() : keysOf(bid)) {
            int keeper = keeperOf(key, rival, Objects.requireNonNull(bid));
            if (keeper >= 0) {
                needed.add(keeper);
            }
        }
        return needed;
    }

    private void tryTogether(List<Integer> group) {
        if (group.stream().anyMatch(rival -> bid(rival) == null)) {
            return;
        }
        // The members depend on each other, so all are marked as taken before any is checked.
        group.forEach(rival -> taken[rival] = bid(rival));
        List<FreeKey> won = new ArrayList<>();
        // Within a cycle, each document first reserves the rows that it keeps, so that another member skips them
        // instead of winning them.
        for (int rival : group.size() > 1 ? group : List.<Integer>of()) {
            Action.Owning bid = Objects.requireNonNull(bid(rival));
            for (FreeKey key : keysOf(bid)) {
                if (holderOf(key).equals(Optional.of(bid.document())) && isAvailable(key, rival, bid)) {
                    winners.put(key, rival);
                    won.add(key);
                }
            }
        }
        for (int rival : group) {
            Action.Owning bid = skippingTaken(rival, Objects.requireNonNull(bid(rival)));
            taken[rival] = bid;
            for (FreeKey key : keysOf(bid)) {
                if (!isAvailable(key, rival, bid)) {
                    won.forEach(winners::remove);
                    group.forEach(member -> taken[member] = null);
                    return;
                }
                winners.put(key, rival);
                won.add(key);
            }
        }
    }

    /** The action without the rows that it cannot have and may leave out. */
    private Action.Owning skippingTaken(int rival, Action.Owning action) {
        return action instanceof Action.Write write
                ? new Action.Write(
                        write.version(),
                        write.document(),
                        Pruning.skipping(write.rows(), key -> !isAvailable(key, rival, write), policy.tables()))
                : action;
    }

    /** Takes the best action that needs no help from others. */
    private void fallBack(int rival) {
        for (Iterator<Action> rest = rivals.get(rival).actions().iterator(); taken[rival] == null && rest.hasNext(); ) {
            Action action = rest.next();
            if (!(action instanceof Action.Owning whole)) {
                taken[rival] = action;
                return;
            }
            Action.Owning owning = skippingTaken(rival, whole);
            List<FreeKey> keys = keysOf(owning);
            Set<FreeKey> lost = keys.stream()
                    .filter(key -> !isAvailable(key, rival, owning))
                    .collect(Collectors.toSet());
            if (lost.isEmpty()) {
                take(rival, owning);
            } else if (endsDeleted(rival) && !lost.contains(keys.get(0)) && owning instanceof Action.Write write) {
                // Had it come alone, it would have been written whole and then have yielded these rows.
                take(
                        rival,
                        new Action.Write(
                                write.version(),
                                write.document(),
                                Pruning.without(write.rows(), lost, policy.tables())));
            }
        }
    }

    private void take(int rival, Action.Owning action) {
        taken[rival] = action;
        keysOf(action).forEach(key -> winners.put(key, rival));
    }

    private List<Obstacle> obstaclesOfBid(int rival) {
        Action.Owning bid = bid(rival);
        if (bid == null || taken[rival] != null) {
            return List.of();
        }
        List<Obstacle> obstacles = new ArrayList<>();
        for (FreeKey key : keysOf(skippingTaken(rival, bid))) {
            Integer winner = winners.get(key);
            if (winner != null && taken[winner] instanceof Action.Owning won) {
                obstacles.add(new Obstacle(
                        key, spelling(won), rivals.get(winner).timeline().sourceKey()));
            } else if (!isAvailable(key, rival, bid)) {
                obstacles.add(
                        new Obstacle(key, holderOf(key).map(DocumentId::key).orElse(null), null));
            }
        }
        return obstacles;
    }

    /** The key that the document has once the action is taken. */
    static String spelling(Action.Owning action) {
        return action instanceof Action.Write write
                ? write.rows().documentKey()
                : action.document().key();
    }

    private boolean isAvailable(FreeKey key, int rival, Action.Owning action) {
        if (winners.getOrDefault(key, rival) != rival) {
            return false;
        }
        int keeper = keeperOf(key, rival, action);
        return keeper == FREE || (keeper >= 0 && givesUp(keeper, holderOf(key).orElseThrow()));
    }

    /** Whether the rival's action leaves that document with no rows but those whose keys it has won. */
    private boolean givesUp(int rival, DocumentId document) {
        return taken[rival] instanceof Action.Owning action
                && (state.owners().containsKey(document)
                        || (action instanceof Action.Write && action.document().equals(document)));
    }

    /** The other rival that must give the key up, or {@link #FREE} or {@link #HELD} if there is none. */
    private int keeperOf(FreeKey key, int rival, Action.Owning action) {
        if (!state.holders().containsKey(key) && !isRoot(key)) {
            return FREE;
        }
        DocumentId holder = holderOf(key).orElse(null);
        if (holder == null) {
            return HELD;
        }
        Entry owner = state.owners().get(holder);
        Integer keeper = keepers.get(holder);
        if (owner == null) {
            // Rows without an owner belong to the document with their root's key.
            if (holder.equals(action.document())) {
                return FREE;
            }
            return keeper == null || keeper == rival ? HELD : keeper;
        }
        if (keeper != null && (keeper == rival || rivals.get(keeper).removes())) {
            return FREE;
        }
        if (keeper == null ? owner.yieldsTo(policy.pipeline()) : endsDeleted(keeper)) {
            // A replay of a deleted document must not take back what another one has taken from it since.
            return !endsDeleted(rival) || action.version().isNew() ? FREE : HELD;
        }
        return keeper == null ? HELD : keeper;
    }

    /** A document keeps its root's key even while its rows are missing. */
    private Optional<DocumentId> holderOf(FreeKey key) {
        Optional<String> holder =
                isRoot(key) ? Optional.of(key.spelling()) : state.holders().getOrDefault(key, Optional.empty());
        return holder.map(document -> policy.document(key.table(), document));
    }

    private boolean isRoot(FreeKey key) {
        return policy.tables().all().get(key.table()).parent() == null;
    }

    /** With the root's key as the table spells it, so that two spellings of one key meet. */
    private static List<FreeKey> keysOf(Action.Owning action) {
        FreeKey root = action.keys().get(0);
        if (root.spelling().equals(action.document().key())) {
            return action.keys();
        }
        List<FreeKey> keys = new ArrayList<>(action.keys());
        keys.set(0, new FreeKey(root.table(), action.document().key(), root.row()));
        return keys;
    }

    private boolean endsDeleted(int rival) {
        return rivals.get(rival).timeline().endsDeleted();
    }
}
