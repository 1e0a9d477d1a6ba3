package dev.xshred.e2e.harness;

import dev.xshred.stack.LocalStack;
import dev.xshred.stack.StackOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The one stack that all test classes share. It starts at first use, and stops with the JVM. */
public final class SharedStack {
    /** The workers have this in their environment, and every test pipeline logs in with it. */
    public static final String PASSWORD_VARIABLE = "E2E_PASSWORD";

    public static final String PASSWORD = "pw-that-no-log-may-hold";

    /** A folder below this one is a further plugin for the workers. */
    private static final Path MORE_PLUGINS = Path.of("target", "plugins");

    private static LocalStack stack;

    private SharedStack() {}

    public static synchronized LocalStack get() {
        if (stack == null) {
            stack = LocalStack.start(options());
        }
        return stack;
    }

    /** For the rare test that needs a stack of its own, with other worker settings. */
    public static StackOptions options() {
        return StackOptions.DEFAULT
                // Short tests end before the optimising compiler has paid for itself.
                .withWorkerJavaOptions(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"))
                .withMorePlugins(Files.isDirectory(MORE_PLUGINS) ? List.of(MORE_PLUGINS) : List.of())
                .withWorkerEnvironment(Map.of(PASSWORD_VARIABLE, PASSWORD));
    }
}
