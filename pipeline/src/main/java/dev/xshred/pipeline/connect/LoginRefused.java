package dev.xshred.pipeline.connect;

import dev.xshred.pipeline.PipelineException;

/** Kafka Connect does not let this login do that. */
public final class LoginRefused extends PipelineException {
    LoginRefused(String message) {
        super(message);
    }
}
