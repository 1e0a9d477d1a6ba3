package dev.xshred.database.load;

import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Partition;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Xml;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a history is cut into batches, interleaved and replayed, the tables end as the source does. */
interface ShuffleCases extends Cases {
    int ROWS = 6;
    int PARTITIONS = 2;

    /** @param xml null for a delete */
    record Event(int row, String xml) {}

    /** A source whose rows change their document key and pass contacts to each other, and never share either. */
    final class Source {
        final List<Event> history = new ArrayList<>();
        final Map<Integer, Integer> orderOfRow = new TreeMap<>();
        final Map<Integer, Integer> rowOfContact = new TreeMap<>();
        final Map<Integer, Integer> versionOfRow = new HashMap<>();

        Source(Random random, int changes) {
            while (history.size() < changes) {
                int row = random.nextInt(ROWS);
                if (random.nextInt(6) == 0) {
                    orderOfRow.remove(row);
                    rowOfContact.values().removeIf(owner -> owner == row);
                    history.add(new Event(row, null));
                    continue;
                }
                while (!orderOfRow.containsKey(row) || random.nextInt(4) == 0) {
                    int order = random.nextInt(ROWS + 2);
                    if (!orderOfRow.containsValue(order)) {
                        orderOfRow.put(row, order);
                    }
                }
                Integer loser = rowOfContact.put(random.nextInt(8), row);
                publish(row);
                if (loser != null && loser != row) {
                    publish(loser);
                }
            }
        }

        private void publish(int row) {
            int version = history.size();
            versionOfRow.put(row, version);
            StringBuilder children = new StringBuilder(line(version % 3, "v" + version));
            rowOfContact.forEach((contact, owner) ->
                    children.append(owner == row ? contact(contact, "v" + version, "k" + version % 2) : ""));
            history.add(new Event(row, order(orderOfRow.get(row), "v" + version, children.toString())));
        }

        Map<String, List<String>> tables() {
            Map<String, List<String>> tables = new TreeMap<>();
            Stream.of("orders", "line", "contact", "address").forEach(table -> tables.put(table, new ArrayList<>()));
            orderOfRow.forEach((row, order) -> {
                int version = versionOfRow.get(row);
                tables.get("orders").add(order + "|v" + version);
                tables.get("line").add(order + "|" + version % 3 + "|v" + version);
            });
            rowOfContact.forEach((contact, row) -> {
                int version = versionOfRow.get(row);
                tables.get("contact").add(orderOfRow.get(row) + "|" + contact + "|v" + version);
                tables.get("address").add(contact + "|k" + version % 2 + "|k" + version % 2);
            });
            tables.values().forEach(Collections::sort);
            return tables;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    default void endsLikeTheSourceWhenDeletesAreApplied(int seed) {
        Random random = new Random(seed);
        Source source = new Source(random, 60);
        Shop shop = shopThatDeletes();

        for (int pass = 0; pass < 2; pass++) {
            deliver(shop, source.history, random);
            source.tables()
                    .forEach((table, rows) ->
                            assertThat(shop.rows(table)).as(table).isEqualTo(rows));
            assertThat(shop.ledger()).noneMatch(entry -> entry.endsWith("rejected"));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 6, 7, 8})
    default void holdsEveryLiveRowWhenDeletesAreKept(int seed) {
        Random random = new Random(seed);
        Source source = new Source(random, 60);
        Shop shop = shop();

        for (int pass = 0; pass < 2; pass++) {
            deliver(shop, source.history, random);
            source.tables()
                    .forEach((table, rows) ->
                            assertThat(shop.rows(table)).as(table).containsAll(rows));
            assertThat(shop.ledger()).noneMatch(entry -> entry.endsWith("rejected"));
        }
    }

    private static void deliver(Shop shop, List<Event> history, Random random) {
        List<Deque<Incoming>> partitions = Stream.<Deque<Incoming>>generate(ArrayDeque::new)
                .limit(PARTITIONS)
                .toList();
        for (Event event : history) {
            String key = "r" + event.row();
            Change change = event.xml() == null
                    ? new Change.Delete(key, null, Shop.START)
                    : shop.upsert(key, Xml.of(event.xml()), null, Shop.START);
            Deque<Incoming> partition = partitions.get(event.row() % PARTITIONS);
            partition.add(shop.in(new Partition("orders", event.row() % PARTITIONS), partition.size(), change));
        }
        while (partitions.stream().anyMatch(partition -> !partition.isEmpty())) {
            shop.write(random.ints(1 + random.nextInt(10), 0, PARTITIONS)
                    .mapToObj(partition -> partitions.get(partition).poll())
                    .filter(Objects::nonNull)
                    .toArray(Incoming[]::new));
            if (random.nextInt(4) == 0) {
                shop.settle();
            }
        }
        shop.settle();
    }
}
