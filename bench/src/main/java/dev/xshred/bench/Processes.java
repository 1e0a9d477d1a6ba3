package dev.xshred.bench;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.stack.Home;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** Runs a process and returns its duration in seconds, JVM start-up included. */
final class Processes {
    private Processes() {}

    static double xshred(Object... arguments) throws IOException, InterruptedException {
        return time(
                Stream.concat(Stream.of(launcher()), Stream.of(arguments).map(String::valueOf))
                        .toList(),
                Redirect.DISCARD);
    }

    static String launcher() {
        return Home.current().folder().resolve("bin/xshred").toString();
    }

    static double time(List<String> command, Redirect output) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command).redirectOutput(output).start();
        String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        // xshred exits with 1 if an export loses values. The callers check what was written.
        if (process.waitFor() > 1) {
            throw new CommandException(command.get(1) + " failed: " + errors);
        }
        return Rig.secondsSince(start);
    }

    static double fromTable(Database source, Database target, String... command)
            throws IOException, InterruptedException {
        return xshred(Stream.concat(
                        Stream.of(command),
                        Stream.of(
                                "--target=" + target.url(),
                                "--source=" + source.url(),
                                "--table=" + Database.SOURCE_TABLE,
                                "--key-column=id",
                                "--xml-column=body"))
                .toArray());
    }
}
