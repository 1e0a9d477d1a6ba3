package dev.xshred.engine.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * Changes the case of a text in linear time. For each letter that becomes two, such as the sharp s, the JDK copies all
 * that it has so far, and for each capital sigma it walks the word.
 */
final class LetterCase {
    private static final int PIECE = 128;

    private LetterCase() {}

    static String upper(String text) {
        return inPieces(text, piece -> piece.toUpperCase(Locale.ROOT));
    }

    static String lower(String text) {
        return inPieces(text, piece -> piece.toLowerCase(Locale.ROOT));
    }

    private static String inPieces(String text, UnaryOperator<String> change) {
        if (text.length() <= 2 * PIECE) {
            return change.apply(text);
        }
        List<String> pieces = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int end = endOfPiece(text, start);
            pieces.add(change.apply(text.substring(start, end)));
            start = end;
        }
        return String.join("", pieces);
    }

    /** After a space where there is one, since a sigma's lower case depends on whether it ends its word. */
    private static int endOfPiece(String text, int start) {
        int end = Math.min(text.length(), start + PIECE);
        while (end < text.length() && end < start + 2 * PIECE && !Texts.isSpace(text.charAt(end - 1))) {
            end++;
        }
        return end < text.length() && Character.isLowSurrogate(text.charAt(end)) ? end + 1 : end;
    }
}
