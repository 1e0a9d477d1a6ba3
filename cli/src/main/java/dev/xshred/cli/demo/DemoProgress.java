package dev.xshred.cli.demo;

import static dev.xshred.authoring.Counts.count;

import dev.xshred.cli.stack.LocalStack;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.deploy.Deployment;
import java.time.Duration;
import java.util.function.LongConsumer;

/** Follows the sink by the offsets that it commits with its rows, which cost little to read at any size. */
record DemoProgress(LocalStack stack, Deployment deployment, StoredLedger ledger, Terminal terminal) {
    private static final Duration STALL = Duration.ofMinutes(2);

    void showUntil(long total) {
        follow(total, stored -> {
            String line = "  " + count(stored) + " of " + count(total) + " documents";
            if (terminal.interactive()) {
                terminal.out().print("\r" + line + (stored >= total ? "\n" : ""));
                terminal.out().flush();
            } else {
                terminal.out().println(line);
            }
        });
    }

    void await(long total) {
        follow(total, stored -> {});
    }

    private void follow(long total, LongConsumer show) {
        Duration tick = Duration.ofMillis(terminal.interactive() ? 500 : 2_000);
        long stored = -1;
        long movedAt = System.nanoTime();
        while (stored < total) {
            long now = Await.askUntil(tick, this::stored, records -> records >= total);
            if (now != stored) {
                stored = now;
                movedAt = System.nanoTime();
                show.accept(stored);
            } else {
                stack.requireAlive();
                deployment.requireNoFailure();
                if (System.nanoTime() - movedAt > STALL.toNanos()) {
                    throw new CommandException("nothing has reached the tables for " + STALL.toMinutes()
                            + " minutes. The worker's log says:\n"
                            + stack.worker().server().lastTrouble());
                }
            }
        }
    }

    private long stored() {
        String topic = deployment.pipeline().topic().name();
        return ledger.offsets().entrySet().stream()
                .filter(offset -> offset.getKey().topic().equals(topic))
                .mapToLong(offset -> offset.getValue().nextOffset())
                .sum();
    }
}
