package dev.xshred.database.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.database.SetupException;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.UrlSyntax;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Validates a JDBC URL and masks its secrets. A wrong separator makes a password part of a host, a database, a login or
 * some other value, all of which drivers and servers quote. So such a URL is refused before either sees it.
 */
record JdbcUrl(Dialect dialect, String text) {
    private static final String SECRET_WORDS = "(?i:passw|pwd|secret|token|clientkey)";
    private static final Pattern SECRET = Pattern.compile(SECRET_WORDS);
    private static final Pattern RUN_TOGETHER = Pattern.compile(SECRET_WORDS + "\\w*+\\s*+[=:]|[?&;]\\s*+\\w++\\s*+=");
    private static final Pattern LOGIN_BEFORE_HOST = Pattern.compile("^[^?;/]*//[^=]*@");

    /** Whether a value seems to have another property in it. */
    static boolean runsTogether(String value) {
        return RUN_TOGETHER.matcher(value).find();
    }

    /** Without the properties, or the prefix alone if the address is malformed. */
    String address() {
        return hasSoundAddress() ? text.substring(0, addressEnd()) : dialect.urlPrefix() + "***";
    }

    /**
     * The URL with only the known, non-secret properties visible. An unknown property is masked too, since it may be
     * part of a password that contains a separator.
     */
    String masked() {
        if (!hasSoundAddress()) {
            return address();
        }
        Set<String> known = knownNames();
        return properties()
                .map(property -> {
                    String start = property.group().substring(0, 1);
                    if (!known.contains(name(property))) {
                        return property.group().length() == 1 ? start : start + "***";
                    }
                    return isSecret(property) || !isSound(property)
                            ? start + property.group(1) + "=***"
                            : property.group();
                })
                .collect(Collectors.joining("", address(), ""));
    }

    /** @throws SetupException if it is malformed */
    void requireWellFormed() throws SQLException {
        if (LOGIN_BEFORE_HOST.matcher(text).find()) {
            throw new SetupException("a JDBC URL cannot hold user:password@; give the user and password separately");
        }
        // The bare address goes first, because a driver logs the whole of a URL whose address it cannot read.
        if (!hasSoundAddress()
                || !properties().allMatch(this::isSound)
                || !dialect.driver().acceptsURL(address())
                || !dialect.driver().acceptsURL(text)) {
            throw malformed();
        }
    }

    SetupException malformed() {
        return new SetupException("the connection URL " + address() + " is malformed; check its separators against "
                + dialect.urlSyntax().form());
    }

    private int addressEnd() {
        int opener = text.indexOf(dialect.urlSyntax().opener());
        return opener < 0 ? text.length() : opener;
    }

    private boolean hasSoundAddress() {
        String address = text.substring(dialect.urlPrefix().length(), addressEnd());
        return !LOGIN_BEFORE_HOST.matcher(text).find()
                && dialect.urlSyntax().address().matcher(address).matches()
                && isOneValue(address.substring(address.lastIndexOf('/') + 1).replaceFirst(UrlSyntax.PORT + "$", ""));
    }

    private Stream<MatchResult> properties() {
        return dialect.urlSyntax()
                .property()
                .matcher(text.substring(addressEnd()))
                .results();
    }

    private static String name(MatchResult property) {
        return property.group(1).strip().toLowerCase(Locale.ROOT);
    }

    private static boolean isSecret(MatchResult property) {
        return SECRET.matcher(name(property)).find();
    }

    private boolean isSound(MatchResult property) {
        return isSecret(property) || isOneValue(Objects.requireNonNullElse(property.group(2), ""));
    }

    private boolean isOneValue(String value) {
        try {
            return !runsTogether(dialect.urlSyntax().escapes() ? URLDecoder.decode(value, UTF_8) : value);
        } catch (IllegalArgumentException brokenEscape) {
            return false;
        }
    }

    private Set<String> knownNames() {
        try {
            return Arrays.stream(dialect.driver().getPropertyInfo(dialect.urlPrefix() + "//", new Properties()))
                    .map(property -> property.name.toLowerCase(Locale.ROOT))
                    .collect(Collectors.toSet());
        } catch (SQLException e) {
            return Set.of();
        }
    }
}
