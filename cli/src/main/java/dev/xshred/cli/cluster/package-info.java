/**
 * The commands for a pipeline on a Connect cluster: {@code deploy}, {@code status}, {@code replay} and {@code remove}.
 * Their work is in {@code dev.xshred.pipeline.deploy}.
 */
package dev.xshred.cli.cluster;
