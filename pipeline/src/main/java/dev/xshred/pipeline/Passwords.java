package dev.xshred.pipeline;

import java.util.regex.Pattern;

/** Keeps the passwords that people write into URLs out of what is printed. */
public final class Passwords {
    /** In a mistyped URL nothing tells where a password ends, so all is hidden up to the end of a quotation or clause. */
    private static final Pattern PARAMETER = Pattern.compile(
            "(?i)((?:password|passwd|pwd|secret) *+(?:=|%3D) *+)(?![\"'{]?\\$\\{).*?(?=: |'(?:, |$)|$)",
            Pattern.MULTILINE);

    private static final Pattern USER_INFO = Pattern.compile("(://[^/:@\\s;?]*+:)(?!\\d+[/;?])[^\\s]*@");

    private Passwords() {}

    public static boolean occurIn(String text) {
        return !hide(text).equals(text);
    }

    public static String hide(String text) {
        return USER_INFO.matcher(PARAMETER.matcher(text).replaceAll("$1***")).replaceAll("$1***@");
    }
}
