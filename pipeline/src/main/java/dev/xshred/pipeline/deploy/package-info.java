/**
 * A pipeline on a Connect cluster. {@link Connectors} turns it into configurations, and a {@link Deployment} checks,
 * creates, updates and removes them. Replays, the status and the start at a load's high-water mark are here too.
 */
package dev.xshred.pipeline.deploy;
