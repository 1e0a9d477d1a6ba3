package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a setting that a flag, a file or the environment may give. */
public final class Login {
    private Login() {}

    /** The flag's value, else that of the first of these variables that is set and not empty. */
    public static @Nullable String setting(@Nullable String flag, Map<String, String> environment, String... names) {
        String value = flag;
        for (int i = 0; value == null && i < names.length; i++) {
            value = environment.getOrDefault(names[i], "").isEmpty() ? null : environment.get(names[i]);
        }
        return value;
    }

    /** The file's first line, else as {@link #setting}. */
    public static @Nullable String password(@Nullable Path file, Map<String, String> environment, String... names) {
        if (file == null) {
            return setting(null, environment, names);
        }
        try {
            return Files.readString(file)
                    .replaceFirst("^\uFEFF", "")
                    .lines()
                    .findFirst()
                    .orElseThrow(() -> new CommandException("the password file " + file + " is empty."));
        } catch (CharacterCodingException e) {
            throw new CommandException("the password file " + file + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
