package dev.xshred.engine.value;

import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** XML Schema's two encodings of binary data. */
public enum BinaryEncoding {
    BASE64,
    HEX,
    /** Whichever fits, if only one does. */
    EITHER;

    private static final Pattern SPACE = Pattern.compile("\\s+");

    byte[] decode(String written) {
        String text = SPACE.matcher(written).replaceAll("");
        boolean hex = text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit);
        if (this == EITHER && hex && text.length() % 4 == 0) {
            throw InvalidValue.ambiguous("reads as both Base64 and hex; name its \"encoding\"", written);
        }
        try {
            return this == HEX || (this == EITHER && hex)
                    ? HexFormat.of().parseHex(text)
                    : Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw InvalidValue.invalid(this == HEX ? "not hex" : "not Base64", written);
        }
    }
}
