package dev.xshred.database.dialect;

import java.util.regex.Pattern;

/**
 * How a database's JDBC URLs are written.
 *
 * @param address what follows the prefix, up to the properties. It is shown in messages, so it admits no character
 *     that could join a password to it
 * @param opener the character before the first property
 * @param property one property with the character before it, as the driver reads it: the groups are its name and value
 * @param escapes whether values are percent-encoded
 * @param form for messages
 */
public record UrlSyntax(Pattern address, char opener, Pattern property, boolean escapes, String form) {
    /** A name, an IPv4 address or an IPv6 one in brackets. It may be empty. */
    public static final String HOST = "(?:\\[[\\w:.%]++]|[\\p{L}\\p{N}._-]*+)";

    public static final String PORT = "(?::\\d{1,5})?";
}
