package dev.xshred.pipeline.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.SafeParser;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file of any size into records. Each keeps its own bytes, and gets the file's DOCTYPE and the namespaces that
 * were in scope. Where the file cannot be followed any further, a last, refused piece says where and why.
 */
public final class Splitter {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final Set<String> BUILT_IN_ENTITIES = Set.of("amp", "lt", "gt", "quot", "apos");
    private static final int LONGEST_NAME = 4096;
    private static final int PATHS_SHOWN = 5;

    private final InputStream file;
    private final RecordPath records;
    private final Limits limits;
    private final SafeParser parser;
    private final Set<String> firstPaths = new LinkedHashSet<>();
    private @Nullable Cutting cutting;
    private long number;
    private boolean ended;

    /** The caller closes the file. */
    public Splitter(InputStream file, RecordPath records, Limits limits, SafeParser parser) {
        this.file = file;
        this.records = records;
        this.limits = limits;
        this.parser = parser;
    }

    /** Null after the last. */
    public @Nullable Piece next() {
        if (ended) {
            return null;
        }
        number++;
        try {
            cutting = cutting == null ? new Cutting(Utf8Stream.of(file, parser)) : cutting;
            Piece piece = cutting.next();
            ended = piece == null;
            return ended && number == 1 && firstPaths.size() > 1 ? noRecords() : piece;
        } catch (Broken e) {
            return broken(e.code(), String.valueOf(e.getMessage()));
        } catch (EOFException e) {
            return broken(FindingCode.MALFORMED, cutting == null ? "it is cut off" : cutting.whatIsCutOff());
        } catch (IOException e) {
            return broken("unreadable", Objects.requireNonNullElse(e.getMessage(), "it cannot be read"));
        }
    }

    private Piece noRecords() {
        return Piece.refused(
                number,
                "no_records",
                "no element is at " + records + "; the file has " + String.join(", ", firstPaths));
    }

    private Piece broken(String code, String reason) {
        ended = true;
        String place = cutting == null ? "its start" : cutting.place();
        return Piece.refused(
                number, code, "the file breaks at " + place + ", after " + (number - 1) + " records: " + reason);
    }

    private final class Cutting {
        private final Utf8Stream stream;
        private final Window window;
        private final MarkupSkipper markup;
        private final Envelope envelope;
        private boolean rootSeen;
        /** Where the record that is being read starts; 0 between records. */
        private long recordLine;

        Cutting(Utf8Stream stream) throws IOException {
            this.stream = stream;
            this.window = new Window(stream.bytes(), limits.documentBytes());
            this.markup = new MarkupSkipper(window);
            this.envelope = new Envelope(parser, stream);
            window.takes(BYTE_ORDER_MARK);
        }

        String place() {
            return "line " + window.line() + ", byte " + window.offset();
        }

        String whatIsCutOff() {
            if (recordLine > 0) {
                return "it ends inside the record that starts at line " + recordLine;
            }
            return envelope.depth() > 0 ? "it ends inside " + envelope.path() : "it ends before its root element does";
        }

        @Nullable
        Piece next() throws IOException, Broken {
            while (window.peek(0) >= 0 || envelope.depth() > 0 || !rootSeen) {
                Piece piece = window.peek(0) == '<' ? tag() : character();
                if (piece != null) {
                    return piece;
                }
            }
            return null;
        }

        private @Nullable Piece character() throws IOException, Broken {
            int next = window.take();
            if (envelope.depth() == 0 && !MarkupSkipper.isSpace(next)) {
                throw new Broken("there is text outside the root element");
            }
            if (next != '&' || window.peek(0) == '#') {
                return null;
            }
            String entity = new String(name(0), UTF_8);
            if (window.peek(0) < 0 || BUILT_IN_ENTITIES.contains(entity) || envelope.isPlainText(entity)) {
                return null;
            }
            return Piece.refused(
                    number,
                    FindingCode.MALFORMED,
                    "the entity at " + place() + " is outside the records and may hide some: it is undeclared,"
                            + " is external or holds elements");
        }

        private @Nullable Piece tag() throws IOException, Broken {
            if (markup.passOpaque()) {
                return null;
            }
            long offset = window.offset();
            window.hold();
            if (!rootSeen && window.has(0, MarkupSkipper.DOCTYPE)) {
                markup.passDoctype();
                envelope.declare(heldText());
            } else if (window.has(0, MarkupSkipper.END_TAG)) {
                String name = new String(name(MarkupSkipper.END_TAG.length), UTF_8);
                markup.passTag();
                envelope.leave(name);
            } else {
                return element(offset);
            }
            window.release();
            return null;
        }

        private @Nullable Piece element(long offset) throws IOException, Broken {
            if (rootSeen && envelope.depth() == 0) {
                throw new Broken("a second root element starts");
            }
            rootSeen = true;
            byte[] nameBytes = name(1);
            String name = new String(nameBytes, UTF_8);
            if (envelope.isRecord(records, name)) {
                return record(name, nameBytes);
            }
            boolean empty = markup.passTag();
            if (name.isEmpty() || name.startsWith("!")) {
                throw new Broken("a < starts no tag");
            }
            if (envelope.depth() >= limits.depth()) {
                throw new Broken(
                        FindingCode.LIMIT,
                        "elements are nested deeper than the limit of " + limits.depth() + " levels");
            }
            envelope.enter(new Piece.Tag(name, heldText(), offset));
            window.release();
            if (firstPaths.size() < PATHS_SHOWN) {
                firstPaths.add(envelope.path());
            }
            if (empty) {
                envelope.leave(name);
            }
            return null;
        }

        private Piece record(String name, byte[] nameBytes) throws IOException, Broken {
            recordLine = window.line();
            boolean empty = markup.passTag();
            Envelope.Inheritance inherited = window.heldBytes() < 0 ? null : envelope.inheritance(name, heldText());
            if (!empty) {
                markup.passContent(nameBytes);
            }
            Piece piece = inherited == null || window.heldBytes() < 0
                    ? Piece.refused(
                            number,
                            FindingCode.LIMIT,
                            "the record at line " + recordLine + " is larger than the limit of "
                                    + limits.documentBytes() + " bytes")
                    : piece(document(inherited, 1 + nameBytes.length), inherited);
            window.release();
            recordLine = 0;
            return piece;
        }

        private Piece piece(byte[] document, Envelope.Inheritance inherited) {
            long lines = stream.linesBeforeBadByte(document, inherited.prolog().length);
            if (lines < 0) {
                return new Piece(number, Xml.of(document), null, inherited.surroundings());
            }
            String message = "line " + (recordLine + lines) + " of the file has " + stream.badByte();
            return new Piece(number, Xml.of(document), Finding.of(FindingCode.MALFORMED, message), null);
        }

        /** The one copy that is made of a record. */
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
                        "a tag or the DOCTYPE is larger than the limit of " + limits.documentBytes() + " bytes");
            }
            byte[] text = new byte[window.heldBytes()];
            window.copyHeld(0, text, 0, text.length);
            return Utf8Stream.decode(text);
        }
    }
}
