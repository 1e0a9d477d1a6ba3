package dev.xshred.pipeline.deploy;

import dev.xshred.pipeline.Passwords;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.connect.LoginRefused;
import dev.xshred.pipeline.connect.Validation;
import dev.xshred.transform.SourceProbe;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * The state of a pipeline's source.
 *
 * @param lastRead when the newest record of the topic was written; null if that is unknown
 * @param behind how many rows the poller has yet to read; null if that is unknown, or there is no poller
 * @param behindIsMore whether counting stopped there
 * @param waitingFor the open transaction that holds them up, if one does
 */
public record SourceHealth(
        @Nullable Instant lastRead,
        @Nullable Long behind,
        boolean behindIsMore,
        @Nullable String waitingFor) {
    /** @param problems told if a worker cannot read the source */
    static SourceHealth of(Deployment deployment, List<TopicEnd> ends, Consumer<String> problems) {
        List<TopicEnd.LastRecord> last =
                ends.stream().map(TopicEnd::last).filter(Objects::nonNull).toList();
        SourceProbe.Answer answer = probe(
                        deployment,
                        last.stream()
                                .map(TopicEnd.LastRecord::sent)
                                .filter(Objects::nonNull)
                                .toList(),
                        problems)
                .orElse(new SourceProbe.Answer(null, false, null));
        return new SourceHealth(
                last.stream()
                        .map(TopicEnd.LastRecord::time)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                answer.behind(),
                answer.isMore(),
                answer.waitingFor());
    }

    private static Optional<SourceProbe.Answer> probe(
            Deployment deployment, List<SourceProbe.Sent> sent, Consumer<String> problems) {
        ConnectClient connect = deployment.connect();
        String name = deployment.pipeline().sourceName();
        try {
            Map<String, String> deployed =
                    deployment.pipeline().hasSource() ? connect.config(name).orElse(null) : null;
            if (deployed == null) {
                return Optional.empty();
            }
            List<SourceProbe.Offset> offsets = connect.offsets(name)
                    .valueStream()
                    .filter(stored -> stored.hasNonNull("offset"))
                    .map(stored -> JsonMapper.shared().treeToValue(stored, SourceProbe.Offset.class))
                    .toList();
            Validation verdict = connect.validate(new ConnectorConfig(name, deployed)
                    .with(SourceProbe.SETTING, SourceProbe.encode(new SourceProbe(offsets, sent))));
            verdict.problems()
                    .forEach(problem ->
                            problems.accept("the worker cannot read the source: " + Passwords.hide(problem.message())));
            return Optional.ofNullable(verdict.values().get(SourceProbe.SETTING))
                    .map(answer -> SourceProbe.decode(answer, SourceProbe.Answer.class));
        } catch (LoginRefused readOnly) {
            // A monitor's login may be allowed nothing but GET.
            return Optional.empty();
        } catch (PipelineException e) {
            problems.accept("cannot ask a worker about the source: " + Passwords.hide(String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }
}
