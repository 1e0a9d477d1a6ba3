package dev.xshred.pipeline.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.Entities;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the records of an XML file, which may have several roots or be several documents in a row. */
final class XmlCutter implements Cutter {
    private static final byte[] BYTE_ORDER_MARK = Utf8Stream.BYTE_ORDER_MARK.getBytes(UTF_8);
    private static final byte[] DECLARATION = "<?xml".getBytes(UTF_8);
    private static final Pattern VERSION_1_1 = Pattern.compile("\\sversion\\s*=\\s*[\"']1\\.1[\"']");
    private static final Pattern CDATA_WITH_TEXT = Pattern.compile("<!\\[CDATA\\[\\s*+(?!]]>)");

    private static final int LONGEST_NAME = 4096;
    private static final int PATHS_SHOWN = 5;

    private final RecordPath records;
    private final Limits limits;
    private final OutsideValues outside;
    private final Set<String> firstPaths = new LinkedHashSet<>();
    private final byte[] oneByte = new byte[1];
    private long number;

    private final Utf8Stream stream;
    private final Window window;
    private final MarkupSkipper markup;
    private final Envelope envelope;
    private boolean rootSeen;
    /** Where the record that is being read starts; 0 between records. */
    private long recordLine;

    XmlCutter(Utf8Stream stream, Envelope envelope, Splitting splitting, Limits limits, LeftOutside left) {
        this.stream = stream;
        this.window = new Window(stream.bytes(), limits.documentBytes());
        this.markup = new MarkupSkipper(window);
        this.envelope = envelope;
        this.records = splitting.records();
        this.limits = limits;
        this.outside = new OutsideValues(splitting.carries(), envelope, left, limits.documentBytes());
    }

    @Override
    public String place() {
        return "line " + window.line() + ", byte " + window.offset();
    }

    @Override
    public String whatIsCutOff() {
        if (recordLine > 0) {
            return "it ends inside the record that starts at line " + recordLine;
        }
        return envelope.depth() > 0 ? "it ends inside " + envelope.path() : "it ends before its root element does";
    }

    @Override
    public @Nullable Piece next(long nextNumber) throws IOException, Broken {
        number = nextNumber;
        while (window.peek(0) >= 0 || envelope.depth() > 0 || !rootSeen) {
            Piece piece = window.peek(0) == '<' ? tag() : character();
            if (piece != null) {
                return piece;
            }
        }
        return number == 1 && firstPaths.size() > 1 ? Cutter.noRecords(records, String.join(", ", firstPaths)) : null;
    }

    private @Nullable Piece character() throws IOException, Broken {
        if (envelope.depth() == 0 && window.takes(BYTE_ORDER_MARK)) {
            return null;
        }
        int next = window.take();
        if (envelope.depth() == 0 && !MarkupSkipper.isSpace(next)) {
            throw new Broken("there is text outside the root element");
        }
        oneByte[0] = (byte) next;
        outside.text(oneByte, MarkupSkipper.isSpace(next));
        if (next != '&' || window.peek(0) == '#') {
            return null;
        }
        String entity = new String(name(0), UTF_8);
        if (window.peek(0) < 0 || Entities.PREDEFINED.contains(entity) || envelope.isPlainText(entity)) {
            return null;
        }
        return Piece.refused(
                number,
                FindingCode.MALFORMED,
                "the entity at " + place() + " is outside the records and may hide some: it is undeclared,"
                        + " is external or holds elements");
    }

    private @Nullable Piece tag() throws IOException, Broken {
        long offset = window.offset();
        window.hold();
        boolean isDeclaration = envelope.depth() == 0
                && window.has(0, DECLARATION)
                && MarkupSkipper.isSpace(window.peek(DECLARATION.length));
        boolean isCdata = window.has(0, MarkupSkipper.CDATA);
        Piece refusal = null;
        if (markup.passOpaque()) {
            if (isDeclaration) {
                beginDocument(heldText());
            } else if (isCdata) {
                String section = heldText();
                outside.text(
                        section.getBytes(UTF_8),
                        !CDATA_WITH_TEXT.matcher(section).lookingAt());
            }
        } else if (envelope.depth() == 0 && window.has(0, MarkupSkipper.DOCTYPE)) {
            markup.passDoctype();
            envelope.declare(heldText());
            rootSeen = false;
        } else if (window.has(0, MarkupSkipper.END_TAG)) {
            String name = new String(name(MarkupSkipper.END_TAG.length), UTF_8);
            markup.passTag();
            envelope.requireOpen(name);
            refusal = leave();
        } else {
            return element(offset);
        }
        window.release();
        return refusal;
    }

    private void beginDocument(String declaration) throws Broken {
        stream.requireAgreement(declaration);
        envelope.restart(VERSION_1_1.matcher(declaration).find() ? "1.1" : "1.0");
        rootSeen = false;
    }

    private @Nullable Piece leave() throws Broken {
        String path = envelope.path();
        Optional<Carry> late = outside.leaving();
        envelope.leave();
        return late.map(carry -> Piece.refused(
                        number,
                        FindingCode.MISSING_SOURCE_COLUMN,
                        "the value for --carry " + carry + " comes after the records of the " + path + " that ends at "
                                + place() + ", so they got none; only an earlier value can be carried"))
                .orElse(null);
    }

    private @Nullable Piece element(long offset) throws IOException, Broken {

        rootSeen = true;
        byte[] nameBytes = name(1);
        String name = new String(nameBytes, UTF_8);
        if (envelope.isRecord(records, name)) {
            return record(name, nameBytes);
        }
        boolean empty = markup.passTag();
        if (name.isEmpty() || name.startsWith("!")) {
            throw new Broken("a < is not followed by an element name");
        }
        if (envelope.depth() >= limits.depth()) {
            throw new Broken(
                    FindingCode.LIMIT, "elements are nested deeper than the limit of " + limits.depth() + " levels");
        }
        Piece.Tag tag = new Piece.Tag(name, heldText(), offset);
        envelope.enter(tag);
        outside.entered(tag);
        window.release();
        if (firstPaths.size() < PATHS_SHOWN) {
            firstPaths.add(envelope.path());
        }
        return empty ? leave() : null;
    }

    private Piece record(String name, byte[] nameBytes) throws IOException, Broken {
        recordLine = window.line();
        Map<String, @Nullable String> carried = outside.carried(window.offset());
        boolean empty = markup.passTag();
        Envelope.Inheritance inherited = window.heldBytes() < 0 ? null : envelope.inheritance(name, heldText());
        if (!empty) {
            markup.passContent(nameBytes);
        }
        Piece piece = inherited == null || window.heldBytes() < 0
                ? Piece.refused(
                        number,
                        FindingCode.LIMIT,
                        "the record at line " + recordLine + " is larger than the limit of " + limits.documentBytes()
                                + " bytes")
                : piece(document(inherited, 1 + nameBytes.length), inherited, carried);
        window.release();
        recordLine = 0;
        return piece;
    }

    private Piece piece(byte[] document, Envelope.Inheritance inherited, Map<String, @Nullable String> carried) {
        long lines = stream.linesBeforeBadByte(document, inherited.prolog().length);
        if (lines < 0) {
            return new Piece(number, Xml.of(document), null, inherited.surroundings(), carried);
        }
        String message = "line " + (recordLine + lines) + " of the file has " + stream.badByte();
        return new Piece(number, Xml.of(document), Finding.of(FindingCode.MALFORMED, message), null, carried);
    }

    /** Builds the record's document with a single copy: prolog, tag name, inherited namespaces, and the rest. */
    private byte[] document(Envelope.Inheritance inherited, int nameEnd) {
        int prolog = inherited.prolog().length;
        int declarations = inherited.declarations().length;
        byte[] document = new byte[prolog + declarations + window.heldBytes()];
        System.arraycopy(inherited.prolog(), 0, document, 0, prolog);
        window.copyHeld(0, document, prolog, nameEnd);
        System.arraycopy(inherited.declarations(), 0, document, prolog + nameEnd, declarations);
        window.copyHeld(nameEnd, document, prolog + nameEnd + declarations, window.heldBytes() - nameEnd);
        return document;
    }

    /** The name that starts so many bytes on, without moving. */
    private byte[] name(int ahead) throws IOException, Broken {
        ByteArrayOutputStream name = new ByteArrayOutputStream();
        for (int next = window.peek(ahead);
                !MarkupSkipper.endsName(next) && next != ';' && next != '<';
                next = window.peek(ahead + name.size())) {
            if (name.size() == LONGEST_NAME) {
                throw new Broken(FindingCode.LIMIT, "a name is longer than " + LONGEST_NAME + " bytes");
            }
            name.write(next);
        }
        return name.toByteArray();
    }

    /** A bad byte becomes a character that no XML has, so that it cannot slip into a value. */
    private String heldText() throws Broken {
        if (window.heldBytes() < 0) {
            throw new Broken(
                    FindingCode.LIMIT,
                    "a tag, a CDATA section or the DOCTYPE is larger than the limit of " + limits.documentBytes()
                            + " bytes");
        }
        byte[] text = new byte[window.heldBytes()];
        window.copyHeld(0, text, 0, text.length);
        return Utf8Stream.decode(text);
    }
}
