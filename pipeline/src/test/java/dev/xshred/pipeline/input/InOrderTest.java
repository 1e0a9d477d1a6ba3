package dev.xshred.pipeline.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.PipelineException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InOrderTest {
    /** Documents of a mebibyte, and then a fault. */
    private static Inputs counting(AtomicInteger read, int documents) {
        return new Inputs() {
            @Override
            public Input next() {
                if (read.incrementAndGet() > documents) {
                    throw new PipelineException("gone");
                }
                String name = read.toString();
                return new Input(
                        name, new Document(name, Xml.of(new byte[1 << 20])), null, InputKind.FILE, null, Instant.EPOCH);
            }

            @Override
            public OptionalDouble progress() {
                return OptionalDouble.empty();
            }

            @Override
            public void close() {}
        };
    }

    @Test
    void readingWaitsAtTheBoundAndAFaultComesInItsPlace() {
        AtomicInteger read = new AtomicInteger();
        List<String> names = new ArrayList<>();
        try (InOrder<String> results = new InOrder<>(counting(read, 20), 3, 4 << 20, Input::name)) {
            assertThat(Await.until(Duration.ofMinutes(1), () -> read.get() >= 5))
                    .isTrue();

            assertThatThrownBy(() -> results.forEach(name -> {
                        names.add(name);
                        assertThat(read.get()).isLessThanOrEqualTo(names.size() + 5);
                    }))
                    .hasMessage("gone");
        }
        assertThat(names)
                .isEqualTo(
                        IntStream.rangeClosed(1, 20).mapToObj(String::valueOf).toList());
    }
}
