package dev.xshred.database.connection;

import dev.xshred.database.SetupException;
import dev.xshred.database.babelfish.BabelfishDialect;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.postgres.PostgresDialect;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The supported databases. */
public final class Dialects {
    private Dialects() {}

    public static List<Dialect> all() {
        return List.of(new PostgresDialect(), new BabelfishDialect());
    }

    static Optional<Dialect> find(String url) {
        return all().stream()
                .filter(dialect -> url.startsWith(dialect.urlPrefix()))
                .findFirst();
    }

    /** @throws SetupException if the URL is not that of a supported database */
    static Dialect forUrl(String url) {
        return find(url)
                .orElseThrow(() -> new SetupException("the connection URL must start with "
                        + all().stream().map(Dialect::urlPrefix).collect(Collectors.joining(" or "))));
    }
}
