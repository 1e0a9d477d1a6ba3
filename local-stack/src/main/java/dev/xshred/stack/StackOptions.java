package dev.xshred.stack;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How the Connect workers of a {@link LocalStack} are started.
 *
 * @param workerHeap as {@code -Xmx} takes it
 * @param morePlugins further entries of {@code plugin.path}
 * @param workerSettings these win over the stack's own
 * @param workerEnvironment what {@code ${env:NAME}} finds
 */
public record StackOptions(
        String workerHeap,
        List<String> workerJavaOptions,
        List<Path> morePlugins,
        Map<String, String> workerSettings,
        Map<String, String> workerEnvironment) {

    public static final String DEFAULT_HEAP = "512m";
    public static final StackOptions DEFAULT = new StackOptions(DEFAULT_HEAP, List.of(), List.of(), Map.of(), Map.of());

    public StackOptions withWorkerHeap(String heap) {
        return new StackOptions(heap, workerJavaOptions, morePlugins, workerSettings, workerEnvironment);
    }

    public StackOptions withWorkerJavaOptions(List<String> options) {
        return new StackOptions(workerHeap, options, morePlugins, workerSettings, workerEnvironment);
    }

    public StackOptions withMorePlugins(List<Path> plugins) {
        return new StackOptions(workerHeap, workerJavaOptions, plugins, workerSettings, workerEnvironment);
    }

    public StackOptions withWorkerSettings(Map<String, String> settings) {
        return new StackOptions(workerHeap, workerJavaOptions, morePlugins, settings, workerEnvironment);
    }

    public StackOptions withWorkerEnvironment(Map<String, String> environment) {
        return new StackOptions(workerHeap, workerJavaOptions, morePlugins, workerSettings, environment);
    }
}
