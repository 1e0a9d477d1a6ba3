package dev.xshred.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;

/** The outcome of one command, run in this process. Arguments may be paths or numbers. */
public record Run(int status, String out, String err) {
    public static Run xshred(Object... arguments) {
        return with(Map.of(), new byte[0], arguments);
    }

    public static Run with(Map<String, String> environment, byte[] input, Object... arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = Xshred.run(
                Terminal.of(new ByteArrayInputStream(input), out, err, environment),
                Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
