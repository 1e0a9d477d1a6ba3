package dev.xshred.pipeline.input;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.pipeline.split.Piece;
import dev.xshred.pipeline.split.Splitter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** The documents in one file or value: itself, the files of an archive, or the records in either. For one thread. */
final class Contents implements Closeable {
    private static final Pattern MACOS_METADATA = Pattern.compile("(^|/)(__MACOSX/|\\._)");

    /** @param splitting null if each file is one document */
    record Rules(FileNames names, PassedOver passedOver, Splitter.@Nullable Setup splitting, Limits limits) {}

    /**
     * A file, an archive's entry or a value.
     *
     * @param whole the name, key, source columns and read time that its documents start from
     * @param keyPrefix what the keys of the files in it start with, if it is an archive
     * @param file the file on disk with exactly this content, or null
     */
    record Item(Input whole, String keyPrefix, @Nullable Path file, IOSupplier<InputStream> content) {}

    private record OpenArchive(Item item, Archive entries) {}

    private record OpenRecords(Input whole, InputStream in, Splitter splitter) {}

    private final Rules rules;

    private final Unpacking unpacking;
    private final Deque<OpenArchive> archives = new ConcurrentLinkedDeque<>();
    private @Nullable Item first;
    private volatile @Nullable OpenRecords records;
    private boolean hasDocuments;

    Contents(Item item, LongSupplier packedBytes, Rules rules) {
        this.first = item;
        this.rules = rules;

        this.unpacking = new Unpacking(packedBytes);
    }

    /** Null after the last. */
    @Nullable
    Input next() {
        Input next = null;
        while (next == null && (first != null || records != null || !archives.isEmpty())) {
            Item item = first;
            OpenRecords cutting = records;
            first = null;
            next = item != null ? open(item) : cutting != null ? nextRecord(cutting) : nextEntry(archives.getFirst());
        }
        hasDocuments |= next != null;
        return next;
    }

    /** Returns the item's one document, or null after opening it as an archive or a record file. */
    private @Nullable Input open(Item item) {
        try {
            Unpacking.Plain plain = unpacking.decompressed(item.content().get());
            if (Archive.begins(plain.start())) {
                Unpacking.requireDepth(archives.size());
                archives.addFirst(
                        new OpenArchive(item, Archive.open(plain, plain.wasCompressed() ? null : item.file())));
                return null;
            }
            if (rules.splitting() != null) {
                records = new OpenRecords(item.whole(), plain.in(), new Splitter(plain.in(), rules.splitting()));
                return null;
            }
            try (InputStream in = plain.in()) {

                return item.whole().with(Xml.of(in.readNBytes(rules.limits().bytesToRead())));
            }
        } catch (IOException e) {
            return unreadable(item, reason(e));
        }
    }

    private @Nullable Input nextRecord(OpenRecords cutting) {
        Piece piece = cutting.splitter().next();
        if (piece == null) {
            records = null;
            IOUtils.closeQuietly(cutting.in());
        }
        return piece == null ? null : cutting.whole().record(piece);
    }

    private @Nullable Input nextEntry(OpenArchive archive) {
        Item around = archive.item();
        Input refusal;
        try {
            Archive.Entry entry =
                    unpacking.isPastLimit() ? null : archive.entries().next();
            if (entry != null) {
                return open(entry, around);
            }
            // An archive without documents is an error only if the user named it, and not if it was found in a folder.
            refusal = unpacking.isPastLimit()
                    ? unreadable(around, "the rest of the archive is past the limit on what it unpacks to")
                    : hasDocuments || !around.keyPrefix().isEmpty()
                            ? null
                            : unreadable(around, "the archive has no " + rules.names() + " file");
        } catch (IOException e) {
            refusal = unreadable(around, reason(e));
        }
        IOUtils.closeQuietly(archives.removeFirst().entries());
        return refusal;
    }

    private @Nullable Input open(Archive.Entry entry, Item around) {
        String key = around.keyPrefix() + entry.path();
        if (MACOS_METADATA.matcher(key).find()) {
            return null;
        }
        if (!rules.names().takes(key)) {
            rules.passedOver().add(key);
            return null;
        }
        Input whole = around.whole().renamed(around.whole().name() + "/" + entry.path(), key);
        return open(new Item(
                whole, key + "/", null, () -> unpacking.counted(entry.content().get())));
    }

    private Input unreadable(Item item, String reason) {
        Finding refusal = Finding.of(FindingCode.UNREADABLE, "cannot read the file: " + reason);
        return rules.splitting() == null
                ? item.whole().refused(refusal)
                : item.whole().record(new Piece(1, null, refusal, null, Map.of()));
    }

    private static String reason(IOException error) {
        if (error instanceof NoSuchFileException) {
            return "there is no such file";
        }
        if (error instanceof AccessDeniedException) {
            return "permission denied";
        }
        return error.getMessage() == null ? "it is cut off" : error.getMessage();
    }

    /** Any thread may call it. */
    @Override
    public void close() {
        OpenRecords cutting = records;
        IOUtils.closeQuietly(cutting == null ? null : cutting.in());
        archives.forEach(archive -> IOUtils.closeQuietly(archive.entries()));
    }
}
