/**
 * All that is done with a pipeline from outside Connect, a job to a subpackage. Each takes settings, and returns a
 * result or calls a listener: nothing here parses options or prints. What stops a job is a {@link PipelineException},
 * whose message is fit for the user.
 */
package dev.xshred.pipeline;
