package dev.xshred.cli;

import dev.xshred.engine.api.Subcommand;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;

/** Added through the test's class path, as a user's jar would add it. */
public final class EchoCommand implements Subcommand {
    @Override
    public String name() {
        return "echo";
    }

    @Override
    public String description() {
        return "Prints 100% of its arguments.";
    }

    @Override
    public int run(List<String> arguments, InputStream in, PrintWriter out, PrintWriter err) {
        out.println(String.join("|", arguments));
        return arguments.contains("fail") ? 1 : 0;
    }
}
