package dev.xshred.pipeline;

import java.util.regex.Pattern;

/** Keeps the passwords that people write into URLs out of what is printed. */
public final class Passwords {
    private static final Pattern PARAMETER = Pattern.compile(
            "(?i)((?:password|pwd|secret)=)(?![\"'{]?\\$\\{)(\"[^\"]*+\"|\\{(?:[^}]|}})*+}|[^&;\\s]*+)");
    private static final Pattern USER_INFO = Pattern.compile("(://[^/:@\\s;?]*+:)(?!\\d+[/;?])[^\\s]*@");

    private Passwords() {}

    public static boolean occurIn(String text) {
        return !hide(text).equals(text);
    }

    public static String hide(String text) {
        return USER_INFO.matcher(PARAMETER.matcher(text).replaceAll("$1***")).replaceAll("$1***@");
    }
}
