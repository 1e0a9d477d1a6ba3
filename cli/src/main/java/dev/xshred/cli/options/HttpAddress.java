package dev.xshred.cli.options;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;

/** Reads a server's address as a user types it. */
final class HttpAddress {
    private HttpAddress() {}

    /** Empty unless it is an http or https URL with a host. */
    static Optional<URI> parse(String given) {
        try {
            return Optional.of(new URI(given.strip()))
                    .filter(address -> address.getHost() != null
                            && String.valueOf(address.getScheme()).matches("(?i)https?"));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }
}
