package dev.xshred.pipeline.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.MemoryBudget;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.PipelineException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class InOrderTest {
    private static final int MB = 1 << 20;

    private final MemoryBudget budget = new MemoryBudget(100 * MB);
    private final AtomicInteger read = new AtomicInteger();

    /** Documents that are named 1, 2 and so on, and then a fault. */
    private Inputs counting(int documents, IntUnaryOperator size) {
        return new Inputs() {
            @Override
            public Input next() {
                if (read.incrementAndGet() > documents) {
                    throw new PipelineException("gone");
                }
                String name = read.toString();
                Xml xml = Xml.of(new byte[size.applyAsInt(read.get())]);
                return new Input(name, new Document(name, xml), null, InputKind.FILE, null, Instant.EPOCH);
            }

            @Override
            public OptionalDouble progress(long done) {
                return OptionalDouble.empty();
            }

            @Override
            public void close() {}
        };
    }

    private static List<Integer> upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }

    private static int number(Input input) {
        return Integer.parseInt(input.name());
    }

    @Test
    void readingWaitsAtTheBoundAndAFaultComesInItsPlace() {
        List<Integer> numbers = new ArrayList<>();
        var work = new Work<>(InOrderTest::number, size -> 0, result -> 0);
        try (var results = new InOrder<>(counting(20, n -> MB), work, 3, new InOrder.Bounds(4 * MB, MB), budget)) {
            assertThat(Await.until(Duration.ofMinutes(1), () -> read.get() >= 5))
                    .isTrue();

            assertThatThrownBy(() -> results.forEach(number -> {
                        assertThat(read.get()).isLessThanOrEqualTo(numbers.size() + 5);
                        numbers.add(number);
                    }))
                    .hasMessage("gone");
        }
        assertThat(numbers).isEqualTo(upTo(20));
    }

    @Test
    void aFaultInTheWorkComesAfterTheResultsOfItsOwnParcel() {
        List<Integer> numbers = new ArrayList<>();
        var work = new Work<>(input -> upTo(6).get(number(input) - 1), size -> 0, result -> 0);
        try (var results = new InOrder<>(counting(20, n -> 10), work, 3, new InOrder.Bounds(MB, MB), budget)) {
            assertThatThrownBy(() -> results.forEach(numbers::add)).isInstanceOf(IndexOutOfBoundsException.class);
        }
        assertThat(numbers).isEqualTo(upTo(6));
    }

    /** Each result takes 10 MB and each piece of work 38, so two can run at once, and the third result must wait. */
    @Test
    void tinyDocumentsWithLargeResultsStayWithinTheBoundAndTheBudget() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger unused = new AtomicInteger();
        AtomicLong mostRunning = new AtomicLong();
        AtomicLong mostUnused = new AtomicLong();
        var work = new Work<>(
                input -> {
                    mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
                    mostUnused.accumulateAndGet(unused.incrementAndGet(), Math::max);
                    running.decrementAndGet();
                    return number(input);
                },
                size -> 38 * MB,
                result -> 10 * MB);
        List<Integer> numbers = new ArrayList<>();
        try (var results =
                new InOrder<>(counting(2000, n -> 10), work, 8, new InOrder.Bounds(4 * MB, 15 * MB), budget)) {
            assertThat(Await.until(Duration.ofMinutes(1), () -> unused.get() >= 2))
                    .isTrue();

            assertThatThrownBy(() -> results.forEach(number -> {
                        numbers.add(number);
                        unused.decrementAndGet();
                    }))
                    .hasMessage("gone");
        }
        assertThat(numbers).isEqualTo(upTo(2000));
        assertThat(mostRunning.get()).isLessThanOrEqualTo(2);
        assertThat(mostUnused.get())
                .as("one below the bound, two that started then, and the awaited")
                .isLessThanOrEqualTo(4);
        assertThat(Await.until(Duration.ofMinutes(1), () -> budget.used() == 0)).isTrue();
    }

    @Test
    void anyMixOfSizesGetsThroughInOrder() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            int[] sizes = random.ints(200, 0, 20).map(bits -> 1 << bits).toArray();
            long[] resultBytes =
                    random.ints(200, 0, 29).mapToLong(bits -> 1L << bits).toArray();
            var work = new Work<>(InOrderTest::number, size -> 400L * size, number -> resultBytes[number - 1]);
            var bounds = new InOrder.Bounds(1L << random.nextInt(24), 1L << random.nextInt(28));
            List<Integer> numbers = new ArrayList<>();
            read.set(0);

            try (var results = new InOrder<>(counting(200, n -> sizes[n - 1]), work, 1 + seed % 6, bounds, budget)) {
                assertThatThrownBy(() -> results.forEach(numbers::add)).hasMessage("gone");
            }

            assertThat(numbers).as("seed " + seed).isEqualTo(upTo(200));
        }
    }
}
