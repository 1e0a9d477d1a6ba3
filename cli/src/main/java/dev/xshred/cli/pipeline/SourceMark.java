package dev.xshred.cli.pipeline;

import static dev.xshred.database.source.SourceSpec.KEY_COLUMN;
import static dev.xshred.database.source.SourceSpec.KEY_FROM;
import static dev.xshred.database.source.SourceSpec.KEY_TO;
import static dev.xshred.database.source.SourceSpec.MODE;
import static dev.xshred.database.source.SourceSpec.QUERY;
import static dev.xshred.database.source.SourceSpec.TABLE;
import static dev.xshred.database.source.SourceSpec.VERSION_AFTER;
import static dev.xshred.database.source.SourceSpec.VERSION_COLUMN;
import static dev.xshred.database.source.SourceSpec.VERSION_ZONE;
import static dev.xshred.database.source.SourceSpec.XML_COLUMN;
import static java.util.stream.Collectors.joining;

import dev.xshred.cli.CommandException;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.stored.StoredLedger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands a source's mark from {@code load} to {@code deploy}. It holds only for the very rows that were loaded. */
public final class SourceMark {
    private static final List<String> IDENTITY =
            List.of(TABLE, QUERY, KEY_COLUMN, XML_COLUMN, MODE, VERSION_COLUMN, VERSION_ZONE, KEY_FROM, KEY_TO);

    private SourceMark() {}

    /** What a load records its mark under. */
    public static String sourceOf(SourceSpec spec) {
        Map<String, @Nullable String> settings = new HashMap<>();
        settings.put(spec.relation().setting(), spec.relation().text());
        settings.put(KEY_COLUMN, String.join(",", spec.keyColumns()));
        settings.put(XML_COLUMN, spec.xmlColumn());
        settings.put(MODE, spec.mode().toString());
        settings.put(VERSION_COLUMN, spec.versioning().column());
        settings.put(VERSION_ZONE, Objects.toString(spec.versioning().zone(), null));
        settings.put(KEY_FROM, spec.selection().keyFrom());
        settings.put(KEY_TO, spec.selection().keyTo());
        return sourceOf(settings);
    }

    static String sourceOf(Map<String, ? extends @Nullable String> settings) {
        return IDENTITY.stream()
                .map(name -> name + "=" + tidy(name, Objects.requireNonNullElse(settings.get(name), "")))
                .filter(setting -> setting.indexOf('=') < setting.length() - 1)
                .collect(joining(" "));
    }

    private static String tidy(String name, String value) {
        return switch (name) {
            case MODE -> value.strip().toLowerCase(Locale.ROOT);
            case KEY_COLUMN -> value.strip().replaceAll("\\s*,\\s*", ",");
            default -> value.strip();
        };
    }

    /** The pipeline, with a source that starts after the mark in its ledger. */
    public static Pipeline startAtMark(Pipeline pipeline, ConnectionSettings target) {
        if (!pipeline.hasSource() || pipeline.source().containsKey(VERSION_AFTER)) {
            throw new CommandException("--from-mark needs a pipeline with a \"source\" that has no version.after.");
        }
        String wanted = sourceOf(Connectors.source(pipeline).config());
        List<Marks.Mark> marks = marks(pipeline, target);
        Marks.Mark mark = marks.stream()
                .filter(recorded -> recorded.source().equals(StoredText.asKey(wanted)))
                .findFirst()
                .orElseThrow(() -> new CommandException("the pipeline " + pipeline.name() + " has no mark for "
                        + wanted + ".\n"
                        + (marks.isEmpty()
                                ? "Run xshred load to its end, with --mode and --version-column."
                                : "It has one for " + marks.get(0).source() + ".")));
        Map<String, String> source = new LinkedHashMap<>(pipeline.source());
        if (mark.version() != null) {
            source.put(VERSION_AFTER, mark.version());
        }
        return new Pipeline(
                pipeline.name(),
                pipeline.contract(),
                pipeline.topic(),
                pipeline.maxDocumentBytes(),
                source,
                pipeline.transform(),
                pipeline.target());
    }

    private static List<Marks.Mark> marks(Pipeline pipeline, ConnectionSettings target) {
        try (StoredLedger ledger = pipeline.ledger(target)) {
            return ledger.marks();
        }
    }
}
