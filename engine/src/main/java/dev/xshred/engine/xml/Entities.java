package dev.xshred.engine.xml;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.FindingCode;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.ext.DefaultHandler2;

/** Entities that a contract declares for its documents. */
public final class Entities {
    /** Those of HTML 5. */
    public static final Entities HTML = new Entities(name -> {
        String characters = org.jsoup.nodes.Entities.getByName(name);
        return characters.isEmpty()
                ? null
                : characters.codePoints().mapToObj(code -> "&#" + code + ";").collect(Collectors.joining());
    });

    /**
     * Matches an entity reference, an entity declaration, or a CDATA section, comment or instruction, where & is
     * literal.
     */
    private static final Pattern MARKUP = Pattern.compile(
            "(?s)&([^\\s&;<#]{1,200}+);|<(?:!\\[CDATA\\[.*?(?:]]>|\\z)|!--.*?(?:-->|\\z)|\\?.*?(?:\\?>|\\z)|!ENTITY\\s++([^\\s%]++))");

    public static final Set<String> PREDEFINED = Set.of("amp", "lt", "gt", "quot", "apos");
    private static final int DEEPEST = 16;

    private final Function<String, @Nullable String> texts;

    private Entities(Function<String, @Nullable String> texts) {
        this.texts = texts;
    }

    /** @param texts each entity's replacement, which is XML and may refer to others */
    public static Entities of(Map<String, String> texts) {
        // Escape quotes, since the reference may be inside an attribute value. Text with markup cannot be, so it is
        // left alone.
        return new Entities(name -> {
            String text = texts.get(name);
            return text == null || text.contains("<")
                    ? text
                    : text.replace("\"", "&quot;").replace("'", "&apos;");
        });
    }

    /** The entities that a DTD declares, itself or in the local files that it includes. */
    public static Map<String, String> declaredIn(Path dtd) throws IOException, SAXException {
        Map<String, String> texts = new TreeMap<>();
        try {
            SAXParser parser = SAXParserFactory.newDefaultInstance().newSAXParser();
            parser.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "file");
            DefaultHandler2 declarations = new DefaultHandler2() {
                @Override
                public void internalEntityDecl(String name, String text) {
                    if (!name.startsWith("%") && !PREDEFINED.contains(name)) {
                        texts.putIfAbsent(name, text);
                    }
                }
            };
            parser.setProperty("http://xml.org/sax/properties/declaration-handler", declarations);
            parser.parse(
                    new InputSource(new StringReader(
                            "<!DOCTYPE r SYSTEM \"" + dtd.toUri().toASCIIString() + "\"><r/>")),
                    declarations);
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException("the JDK's own parser is not usable", e);
        }
        return texts;
    }

    /** The document's own declarations take precedence, and an unknown name is left for the parser to report. */
    String replacedIn(String document, Limits limits) {
        if (document.indexOf('&') < 0) {
            return document;
        }
        Replacement replacement = new Replacement(limits.documentBytes());
        replacement.append(document, 0);
        return replacement.result.toString();
    }

    private final class Replacement {
        private final StringBuilder result = new StringBuilder();
        private final Set<String> own = new HashSet<>(PREDEFINED);
        private final int mostCharacters;
        private int references;

        Replacement(int mostCharacters) {
            this.mostCharacters = mostCharacters;
        }

        void append(String text, int depth) {
            int copied = 0;
            for (Matcher found = MARKUP.matcher(text); found.find(); ) {
                if (found.group(2) != null) {
                    own.add(found.group(2));
                }
                String replacement =
                        found.group(1) == null || own.contains(found.group(1)) ? null : texts.apply(found.group(1));
                if (replacement != null) {
                    if (depth == DEEPEST || result.length() + (long) ++references > mostCharacters) {
                        throw new UnreadableXml(
                                FindingCode.LIMIT,
                                "the contract's entities refer to themselves, or expand past the limit of "
                                        + mostCharacters + " bytes");
                    }
                    result.append(text, copied, found.start());
                    append(replacement, depth + 1);
                    copied = found.end();
                }
            }
            result.append(text, copied, text.length());
        }
    }

    /** For an attribute in double quotes, or a text. A character that XML cannot hold stays, so that a parser refuses it. */
    public static String escape(Object text) {
        return text.toString()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("\t", "&#9;")
                .replace("\n", "&#10;")
                .replace("\r", "&#13;");
    }
}
