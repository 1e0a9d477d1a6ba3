package dev.xshred.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private final MemoryBudget budget = new MemoryBudget(800);

    private Optional<MemoryBudget.Lease> reserve(long bytes) throws InterruptedException {
        return budget.reserve(bytes, Duration.ZERO);
    }

    @Test
    void grantsWhatFitsAndTakesItBack() throws InterruptedException {
        MemoryBudget.Lease first = reserve(500).orElseThrow();
        assertThat(reserve(301)).isEmpty();

        first.resize(200);
        assertThat(reserve(600)).isPresent();
        assertThat(budget.used()).isEqualTo(800);
    }

    @Test
    void letsWhatCanNeverFitGoAloneWhateverIsHeldForIt() throws InterruptedException {
        budget.holding().resize(900);

        MemoryBudget.Lease large = reserve(2_000).orElseThrow();
        assertThat(reserve(1)).isEmpty();

        large.close();
        assertThat(reserve(1)).isPresent();
    }

    @Test
    void smallRequestsWaitBehindALargeOne() throws Exception {
        MemoryBudget.Lease first = reserve(400).orElseThrow();
        FutureTask<Boolean> large = new FutureTask<>(
                () -> budget.reserve(700, Duration.ofMinutes(1)).isPresent());
        Thread waiter = new Thread(large);
        waiter.start();
        await().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);

        assertThat(reserve(1)).isEmpty();

        first.close();
        assertThat(large.get()).isTrue();
    }

    @Test
    void tasksThatKnowNothingYetFetchInTurnsUntilTheirFetchesProveSmall() throws InterruptedException {
        FetchAllowance one = new FetchAllowance(budget, 200);
        FetchAllowance other = new FetchAllowance(budget, 200);
        assertThat(one.await(Duration.ZERO)).isTrue();
        assertThat(other.await(Duration.ZERO)).isFalse();

        other.arrived(0);
        assertThat(other.await(Duration.ZERO))
                .as("it was paused, so it has learnt nothing")
                .isFalse();

        one.arrived(1);
        assertThat(one.await(Duration.ZERO)).isTrue();
        assertThat(other.await(Duration.ZERO)).isTrue();

        one.close();
        other.close();
        assertThat(budget.used()).isZero();
    }
}
