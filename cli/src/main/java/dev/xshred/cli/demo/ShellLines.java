package dev.xshred.cli.demo;

import dev.xshred.database.connection.ConnectionSettings;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The demo's addresses as a Unix shell and psql take them. */
final class ShellLines {
    private static final Pattern POSTGRES = Pattern.compile("jdbc:(postgresql://[^?@]*)(?:\\?(.*))?");

    /** psql refuses the driver's other parameters, and a password is never printed. */
    private static final Pattern SHARED_PARAMETER = Pattern.compile("(?:user|sslmode)=.*");

    private ShellLines() {}

    /** A database that psql cannot reach has no line. */
    static List<String> exports(ConnectionSettings source, ConnectionSettings target, Path pipelineFile) {
        List<String> lines = new ArrayList<>();
        psqlUrl(source).ifPresent(url -> lines.add("export SOURCE=" + quoted(url)));
        psqlUrl(target).ifPresent(url -> lines.add("export TARGET=" + quoted(url)));
        lines.add("export PIPELINE=" + quoted(pipelineFile.toString()));
        return lines;
    }

    private static Optional<String> psqlUrl(ConnectionSettings database) {
        Matcher url = POSTGRES.matcher(database.url());
        if (!url.matches()) {
            return Optional.empty();
        }
        List<String> parameters = new ArrayList<>();
        if (database.user() != null) {
            parameters.add("user=" + URLEncoder.encode(database.user(), StandardCharsets.UTF_8));
        }
        if (url.group(2) != null) {
            Pattern.compile("&")
                    .splitAsStream(url.group(2))
                    .filter(SHARED_PARAMETER.asMatchPredicate())
                    .forEach(parameters::add);
        }
        String query = String.join("&", parameters).replace("+", "%20");
        return Optional.of(url.group(1) + (query.isEmpty() ? "" : "?" + query));
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
