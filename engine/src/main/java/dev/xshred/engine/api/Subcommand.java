package dev.xshred.engine.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;

/**
 * A further command for {@code xshred}. List its class in {@code META-INF/services/dev.xshred.engine.api.Subcommand},
 * give it a public constructor without parameters, and name its jar in {@code XSHRED_CLASSPATH}.
 */
public interface Subcommand {
    /** The word after {@code xshred}. A built-in command of that name wins. */
    String name();

    /** One line, for {@code xshred --help}. */
    String description();

    /**
     * Runs it. An exception's message is printed, and gives the exit status 2.
     *
     * @param arguments all that follow its name, with any {@code --help}
     * @return the exit status: 0 if all is well, 1 if documents were rejected, 2 if it could not run
     */
    int run(List<String> arguments, InputStream in, PrintWriter out, PrintWriter err) throws IOException;
}
