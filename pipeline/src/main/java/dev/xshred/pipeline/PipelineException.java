package dev.xshred.pipeline;

/** Work that cannot go on. The message is all that the user sees, so it names the cause and the remedy. */
public class PipelineException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public PipelineException(String message) {
        super(message);
    }

    public PipelineException(String message, Throwable cause) {
        super(message, cause);
    }
}
