package dev.xshred.engine.expr;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.expr.Tokens.Token;
import dev.xshred.engine.syntax.SyntaxError;
import dev.xshred.engine.value.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A regular expression of a contract, and the functions that use it. RE2 never backtracks, so no text can make it slow. */
final class Regex {
    private final Pattern pattern;

    /** @param flags null if the call has none */
    Regex(Token text, @Nullable Token flags) {
        if (flags != null && !flags.text().matches("[gi]*")) {
            throw new SyntaxError("the only flag is i, for any letter case", flags.offset());
        }
        try {
            pattern = Pattern.compile(
                    text.text(),
                    Pattern.DOTALL | (flags != null && flags.text().contains("i") ? Pattern.CASE_INSENSITIVE : 0));
        } catch (PatternSyntaxException e) {
            throw new SyntaxError(
                    "not a regular expression of RE2, which has no look-around and no back-references: "
                            + e.getDescription(),
                    text.offset());
        }
    }

    Function like() {
        return Function.of(in -> matcher(in).find(), Function.Parameter.TEXT);
    }

    /** Replaces every match. */
    Function replace(Token replacement) {
        List<Part> parts = parts(replacement);
        return Function.of(
                in -> {
                    String text = in.text(0);
                    StringBuilder result = new StringBuilder();
                    int copied = 0;
                    for (Matcher match = matcher(in); match.find(); copied = match.end()) {
                        result.append(text, copied, match.start());
                        for (Part part : parts) {
                            result.append(part.text());
                            if (part.group() >= 0 && match.start(part.group()) >= 0) {
                                result.append(text, match.start(part.group()), match.end(part.group()));
                            }
                            in.at().allowance().expectCharacters(2L * result.length());
                        }
                    }
                    return result.append(text, copied, text.length()).toString();
                },
                Function.Parameter.TEXT);
    }

    /** @param group the one that follows the text, or -1 */
    private record Part(String text, int group) {}

    private List<Part> parts(Token replacement) {
        List<Part> parts = new ArrayList<>();
        String written = replacement.text() + '\0';
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < written.length() - 1; at++) {
            char c = written.charAt(at);
            char next = written.charAt(at + 1);
            if (c == '$' && Texts.isDigit(next)) {
                throw new SyntaxError(
                        "write a group as \\" + next + ", and a dollar sign before a digit as \\$",
                        replacement.offset());
            }
            if (c == '\\' && Texts.isDigit(next)) {
                if (next - '0' > pattern.groupCount()) {
                    throw new SyntaxError("the pattern has no group " + next, replacement.offset());
                }
                parts.add(new Part(text.toString(), next - '0'));
                text.setLength(0);
                at++;
            } else {
                text.append(c == '\\' && (next == '\\' || next == '$') ? written.charAt(++at) : c);
            }
        }
        parts.add(new Part(text.toString(), -1));
        return parts;
    }

    private Matcher matcher(Function.Arguments in) {
        return pattern.matcher(new Charged(in.text(0), in.at().allowance(), 1 + pattern.programSize() / 16));
    }

    /**
     * Charges for each character read. One search is linear, but finding every match may read characters repeatedly.
     */
    private record Charged(String text, Allowance allowance, int stepsPerCharacter) implements CharSequence {
        @Override
        public char charAt(int index) {
            allowance.spend(stepsPerCharacter);
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
