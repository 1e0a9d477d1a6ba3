package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Xml;
import java.util.regex.Pattern;

/** A document's XML as a file. */
public final class Saved {
    private static final Pattern DECLARED_ENCODING =
            Pattern.compile("\\A(\uFEFF?<\\?xml[^>]*?encoding\\s*=\\s*[\"'])(?!(?i:UTF-8)[\"'])[^\"']*");

    private Saved() {}

    /** Text is saved as UTF-8, and so must not declare another encoding. */
    public static byte[] bytes(Xml xml) {
        return xml instanceof Xml.Bytes raw
                ? raw.bytes()
                : DECLARED_ENCODING
                        .matcher(((Xml.Text) xml).text())
                        .replaceFirst("$1UTF-8")
                        .getBytes(UTF_8);
    }
}
