package dev.xshred.source;

import dev.xshred.database.SetupException;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Versions;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.transform.SourceProbe;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** Answers a {@link SourceProbe} from the database. */
final class ProbeAnswer {
    private static final int MOST_COUNTED = 1_000_000;

    /** A transaction that ends within this time is not reported as blocking the poller. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private ProbeAnswer() {}

    static ConfigValue of(String question, SourceConfig config) {
        ConfigValue answer = new ConfigValue(SourceProbe.SETTING);
        try {
            answer.value(SourceProbe.encode(ask(SourceProbe.decode(question, SourceProbe.class), config)));
        } catch (SQLException e) {
            answer.addErrorMessage("cannot read " + config.connection() + ": "
                    + config.connection().dialect().describe(e));
        } catch (SetupException e) {
            answer.addErrorMessage(e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return answer;
    }

    private static SourceProbe.Answer ask(SourceProbe probe, SourceConfig config)
            throws SQLException, InterruptedException {
        if (config.mode() == Mode.FULL) {
            return new SourceProbe.Answer(null, false, null);
        }
        SourceOffsets offsets = new SourceOffsets(config.connection(), config.spec());
        try (Poller poller =
                Poller.open(config.connection(), config.spec(), config.start().position())) {
            List<@Nullable String> reached = new ArrayList<>();
            probe.offsets().stream()
                    .filter(stored -> offsets.knows(stored.partition()))
                    .forEach(stored ->
                            reached.add(offsets.read(stored.offset()).position().version()));
            probe.sent()
                    .forEach(sent -> reached.add(
                            poller.versionOf(sent.key(), new SourceVersion(sent.scheme(), sent.position()))));
            String after = reached.stream()
                    .filter(Objects::nonNull)
                    .max(Versions.ORDER)
                    .orElse(poller.position().version());
            long behind = poller.countAfter(after, MOST_COUNTED);
            return new SourceProbe.Answer(
                    behind, behind == MOST_COUNTED, behind == 0 ? null : poller.heldUpBy(PATIENCE));
        }
    }
}
