package dev.xshred.pipeline.input;

import dev.xshred.authoring.Sample;
import dev.xshred.database.fit.Incoming;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.pipeline.split.Piece;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One document that a command has read, or failed to read.
 *
 * @param name identifies it within its run. This is its key, except where two files could have one key
 * @param refusal why it could not be read. Its XML is then null, or as much as there was
 * @param readAt when reading it began
 * @param surroundings what was around it, if it was cut from a file
 */
public record Input(
        String name,
        Document document,
        @Nullable Finding refusal,
        InputKind kind,
        @Nullable SourceVersion version,
        Instant readAt,
        Piece.@Nullable Surroundings surroundings)
        implements Sample {
    public Input(
            String name,
            Document document,
            @Nullable Finding refusal,
            InputKind kind,
            @Nullable SourceVersion version,
            Instant readAt) {
        this(name, document, refusal, kind, version, readAt, null);
    }

    Input with(Xml xml) {
        return new Input(name, new Document(key(), xml, document.source()), null, kind, version, readAt);
    }

    Input renamed(String otherName, String key) {
        return new Input(otherName, new Document(key, null, document.source()), null, kind, version, readAt);
    }

    public Input refused(Finding reason) {
        return new Input(name, document, reason, kind, version, readAt);
    }

    /**
     * A record that was cut from it. Like a file, a record is identified by the key in its XML, not by its position.
     */
    Input record(Piece piece) {
        Map<String, @Nullable String> source = piece.carried();
        if (!document.source().isEmpty()) {
            source = new LinkedHashMap<>(document.source());
            source.putAll(piece.carried());
        }
        String number = "#" + piece.number();
        return new Input(
                name + number,
                new Document(key() + number, piece.xml(), source),
                piece.refusal(),
                InputKind.FILE,
                null,
                readAt,
                piece.surroundings());
    }

    /** What {@code $key} reads. */
    public String key() {
        return Objects.requireNonNull(document.key());
    }

    /**
     * The document as the loader takes it.
     *
     * @param run the same for all documents of one run, and for no other run
     */
    public Incoming.Direct incoming(RowSet rows, String run) {
        var change = new Change.Upsert(key(), version, readAt, rows, document.xml(), document.source());
        return kind == InputKind.FILE ? new Incoming.FromFile(change, name, run) : new Incoming.FromSource(change);
    }
}
