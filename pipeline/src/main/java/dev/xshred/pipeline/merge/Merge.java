package dev.xshred.pipeline.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.authoring.Counts;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.xml.Entities;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.Work;
import dev.xshred.pipeline.output.Embedder;
import dev.xshred.pipeline.output.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run that nests the records of several inputs into one document for each key that any of them has. */
public final class Merge {
    /** @param leftOut records that could not be read or have no key, and documents that are too large or were refused */
    public record Result(long documents, long leftOut, List<Matches> inputs) {}

    /** @param key accepted with the record's key, or rejected with the reason why it has none */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Keyed(String name, RowSet key, byte[] markup) {}

    private static final Pattern NOT_IN_XML = Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]");

    private final MergeFile file;
    private final Limits limits;
    private final Capacity capacity;
    private final InputStream standardInput;
    private final Consumer<String> notes;
    private final List<Matches> matches;
    private long documents;
    private long leftOut;
    private long unreadable;

    /** @param notes is told of each record and document that is left out */
    public Merge(MergeFile file, Limits limits, Capacity capacity, InputStream standardInput, Consumer<String> notes) {
        this.file = file;
        this.limits = limits;
        this.capacity = capacity;
        this.standardInput = standardInput;
        this.notes = notes;
        this.matches =
                file.inputs().stream().map(input -> new Matches(input.name())).toList();
    }

    /** @param allowsIncomplete whether to go on without records that cannot be read */
    public Result run(Output.Opener destination, boolean allowsIncomplete) throws IOException {
        try (Parts parts = new Parts();
                DiskSort sort = new DiskSort(capacity.queueBytes())) {
            parts.openAll();
            try (Output out = destination.open(Output.DECLARATION, "documents")) {
                Iterator<Part> sorted = sort.sorted(parts::next);
                // Loaded, a document that lacks a record would replace the whole one.
                if (unreadable > 0 && !allowsIncomplete) {
                    throw new PipelineException(
                            "nothing was merged, since " + Counts.count(unreadable, "record")
                                    + " could not be read and any document might lack one. Fix the input, or give --allow-incomplete.");
                }
                Nest nest = null;
                while (sorted.hasNext()) {
                    Part part = sorted.next();
                    if (nest == null || !nest.key.equals(part.key())) {
                        write(nest, out);
                        nest = new Nest(part.key());
                    }
                    nest.add(part);
                }
                write(nest, out);
                long refused = out.finish();
                return new Result(documents - refused, leftOut + refused, matches);
            }
        }
    }

    private void write(@Nullable Nest nest, Output out) throws IOException {
        if (nest == null) {
            return;
        }
        boolean isMatched = matches.size() == 1
                || Arrays.stream(nest.counts).filter(count -> count > 0).count() > 1;
        for (int i = 0; i < matches.size(); i++) {
            matches.get(i).add(nest.key, nest.counts[i], isMatched);
        }
        byte[] document = nest.finish();
        if (document.length > limits.documentBytes()) {
            leaveOut(
                    "the document " + nest.key,
                    Finding.of(
                            FindingCode.LIMIT,
                            "its records add up to more than --max-document-bytes, " + limits.documentBytes()));
        } else if (NOT_IN_XML.matcher(nest.key).find()) {
            leaveOut(
                    "the document " + nest.key,
                    Finding.of(FindingCode.INVALID_TEXT, "its key has a character that XML cannot hold"));
        } else {
            out.write(nest.key, document);
            documents++;
        }
    }

    private void leaveOut(String what, Finding reason) {
        notes.accept("Left out " + what + ": " + reason);
        leftOut++;
    }

    /** The document of one key, while its parts arrive. Past the limit it only counts them. */
    private final class Nest {
        final String key;
        final long[] counts = new long[matches.size()];
        private final ByteArrayOutputStream xml = new ByteArrayOutputStream();
        private String endTag = "";

        Nest(String key) {
            this.key = key;
            append("<" + file.root() + " key=\"" + Entities.escape(key) + "\">");
        }

        void add(Part part) {
            if (counts[part.input()]++ == 0) {
                String name = file.inputs().get(part.input()).name();
                append(endTag + "<" + name + ">");
                endTag = "</" + name + ">";
            }
            xml.write(part.markup(), 0, (int)
                    Math.max(0, Math.min(part.markup().length, limits.documentBytes() + 1L - xml.size())));
        }

        byte[] finish() {
            append(endTag + "</" + file.root() + ">");
            return xml.toByteArray();
        }

        private void append(String markup) {
            xml.writeBytes(markup.getBytes(UTF_8));
        }
    }

    /** The records of all inputs, one input after the other. */
    private final class Parts implements AutoCloseable {
        private final Deque<Inputs> waiting = new ArrayDeque<>();
        private @Nullable InOrder<Keyed> reading;
        private Iterator<Keyed> records = Collections.emptyIterator();
        private int input = -1;
        private long number;

        /** A mistake in the last input should show before the first is read. */
        void openAll() {
            for (MergeInput each : file.inputs()) {
                try {
                    waiting.add(each.open(limits, standardInput, note -> notes.accept(each.name() + ": " + note)));
                } catch (PipelineException | InvalidSource e) {
                    throw new PipelineException(each.name() + ": " + e.getMessage(), e);
                }
            }
        }

        @Nullable
        Part next() {
            while (records.hasNext() || startNextInput()) {
                Keyed record = records.next();
                if (record.key() instanceof RowSet.Accepted key) {
                    return new Part(key.key(), input, number++, record.markup());
                }
                Finding reason = record.key().findings().get(0);
                // A record without a key or without XML adds nothing to any document.
                unreadable +=
                        List.of(FindingCode.REQUIRED, FindingCode.NO_DOCUMENT).contains(reason.code()) ? 0 : 1;
                leaveOut(record.name() + " of " + file.inputs().get(input).name(), reason);
            }
            return null;
        }

        private boolean startNextInput() {
            while (!records.hasNext() && !waiting.isEmpty()) {
                closeCurrent();
                reading = capacity.inOrder(waiting.remove(), work(file.inputs().get(++input)));
                records = reading.iterator();
            }
            return records.hasNext();
        }

        private Work<Keyed> work(MergeInput from) {
            Function<Embedder.Element, RowSet> keys = from.keyReader(limits);
            return new Embedder(limits, from.decoding(), null)
                    .work(
                            record -> new Keyed(
                                    record.input().name(),
                                    record.fault() == null
                                            ? keys.apply(record)
                                            : new RowSet.Rejected(null, List.of(record.fault())),
                                    record.markup().getBytes(UTF_8)),
                            keyed -> keyed.key().heapBytes() + keyed.markup().length);
        }

        private void closeCurrent() {
            if (reading != null) {
                reading.close();
            }
        }

        @Override
        public void close() {
            closeCurrent();
            waiting.forEach(Inputs::close);
        }
    }
}
