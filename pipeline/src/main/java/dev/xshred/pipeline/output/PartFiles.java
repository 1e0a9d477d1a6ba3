package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.pipeline.input.FileNames;
import dev.xshred.pipeline.split.Piece;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes records into numbered files: each alone, or several inside the elements that were around them. */
final class PartFiles implements AutoCloseable {
    private final Path folder;
    private final @Nullable Integer recordsEach;
    private final Packing packing;
    private @Nullable OutputFile part;
    private List<Piece.Tag> open = List.of();
    private String source = "";
    private String prolog = "";
    private long lastNumber;
    private long partNumber;
    private int records;
    private long files;

    /** @param recordsEach null for documents that stand alone */
    PartFiles(Path folder, @Nullable Integer recordsEach, Packing packing) {
        this.folder = folder;
        this.recordsEach = recordsEach;
        this.packing = packing;
    }

    /** @param key {@code file#n} */
    void write(String key, byte[] document, Piece.Surroundings around) throws IOException {
        String file = key.substring(0, key.lastIndexOf('#'));
        long number = Long.parseLong(key.substring(file.length() + 1));
        if (!file.equals(source) || number <= lastNumber) {
            finish();
            partNumber = 0;
        }
        // The input may have several roots or DOCTYPEs, but a part can have only one, so a change starts a new part.
        if (part != null
                && !(around.prolog().equals(prolog)
                        && !around.ancestors().isEmpty()
                        && around.ancestors().get(0).equals(open.get(0)))) {
            finish();
        }
        prolog = around.prolog();
        source = file;
        lastNumber = number;
        // A record that is itself the root element has no parent to share, so it gets a file of its own.
        boolean alone = recordsEach == null || around.ancestors().isEmpty();
        OutputFile out = part == null ? begin(alone ? number : ++partNumber) : part;

        if (alone) {
            out.out().write(document);
        } else {
            int start = around.prolog().getBytes(UTF_8).length;
            out.out().write(document, 0, records == 0 ? start : 0);
            moveTo(around.ancestors(), out);
            out.out().write(document, start, document.length - start);
        }
        out.out().write('\n');
        if (recordsEach == null || alone || ++records == recordsEach) {
            finish();
        }
    }

    private OutputFile begin(long number) throws IOException {
        String stem = FileNames.withoutCompression(source).replaceFirst("(?i)\\.(xml|mrc|marc)$", "");
        String ending = String.format(Locale.ROOT, "-%09d.xml%s", number, packing == Packing.GZIP ? ".gz" : "");
        part = new OutputFile(DocumentFolder.file(folder, stem, ending), packing);
        return part;
    }

    private void moveTo(List<Piece.Tag> ancestors, OutputFile out) throws IOException {
        int shared = 0;
        while (shared < Math.min(open.size(), ancestors.size())
                && open.get(shared).equals(ancestors.get(shared))) {
            shared++;
        }
        StringBuilder markup = new StringBuilder();
        for (int i = open.size() - 1; i >= shared; i--) {
            markup.append("</").append(open.get(i).name()).append(">\n");
        }
        for (Piece.Tag tag : ancestors.subList(shared, ancestors.size())) {
            markup.append(tag.markup()).append('\n');
        }
        out.out().write(markup.toString().getBytes(UTF_8));
        open = ancestors;
    }

    /** Ends the part that is being written. */
    void finish() throws IOException {
        OutputFile out = part;
        if (out != null) {
            moveTo(List.of(), out);
            out.finish();
            files++;
        }
        part = null;
        records = 0;
    }

    long files() {
        return files;
    }

    @Override
    public void close() throws IOException {
        if (part != null) {
            part.close();
        }
    }
}
