package dev.xshred.engine.value;

/** A step that a contract may put between a document's text and its conversion. */
public enum Cleaning {
    /** Keeps the digits, leading zeros included. */
    DIGITS,
    /** Keeps the one number in a phrase, with its sign. */
    NUMBER,
    UPPER,
    LOWER,
    /** Makes each run of white space one space. */
    SPACES;

    /** Gives an empty text if nothing is left. */
    public String apply(String text) {
        return switch (this) {
            case DIGITS -> digits(text);
            case NUMBER -> NumberPhrase.number(text);
            case UPPER -> LetterCase.upper(text);
            case LOWER -> LetterCase.lower(text);
            case SPACES -> singleSpaced(text);
        };
    }

    private static String digits(String text) {
        StringBuilder digits = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            int digit = Character.digit(text.charAt(i), 10);
            if (digit >= 0) {
                digits.append((char) ('0' + digit));
            }
        }
        return digits.toString();
    }

    private static String singleSpaced(String text) {
        StringBuilder spaced = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            if (!Texts.isSpace(text.charAt(i))) {
                spaced.append(text.charAt(i));
            } else if (i == 0 || !Texts.isSpace(text.charAt(i - 1))) {
                spaced.append(' ');
            }
        }
        return spaced.toString();
    }
}
