package dev.xshred.pipeline.export;

import dev.xshred.authoring.reverse.Assembler.Assembled;
import dev.xshred.authoring.reverse.Assembler.Irreversible;
import dev.xshred.authoring.reverse.Assembler.Loss;
import dev.xshred.engine.finding.Finding;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts what an export left out, and which values do not survive when its documents are shredded again. */
public final class ExportTally {
    /** @param pipeline the other pipeline that the documents belong to; null if they were deleted at the source */
    public record Omission(@Nullable String pipeline) {
        static final Omission DELETED = new Omission(null);
    }

    /** @param rejection the finding's code; null if the document is accepted, but with other rows or another value */
    public record Shortfall(
            @Nullable String table,
            @Nullable String column,
            @Nullable String rejection) {}

    public record Cases(long count, String firstKey) {
        Cases and(Cases later) {
            return new Cases(count + later.count, firstKey);
        }
    }

    private final List<Irreversible> irreversible;
    private final Map<Shortfall, Cases> shortfalls = new LinkedHashMap<>();
    private final Map<Omission, Long> omissions = new LinkedHashMap<>();
    private long exported;

    ExportTally(List<Irreversible> irreversible) {
        this.irreversible = irreversible;
    }

    void add(Assembled document) {
        exported++;
        Cases one = new Cases(1, document.key());
        for (Loss loss : document.losses()) {
            shortfalls.merge(new Shortfall(loss.table(), loss.column(), null), one, Cases::and);
        }
        Finding rejection = document.rejection();
        if (rejection != null) {
            shortfalls.merge(new Shortfall(rejection.table(), rejection.column(), rejection.code()), one, Cases::and);
        }
    }

    void leaveOut(Omission why) {
        omissions.merge(why, 1L, Long::sum);
    }

    public long exported() {
        return exported;
    }

    /** The columns that are not written to the XML. */
    public List<Irreversible> irreversible() {
        return irreversible;
    }

    public Map<Omission, Long> omissions() {
        return Collections.unmodifiableMap(omissions);
    }

    public Map<Shortfall, Cases> shortfalls() {
        return Collections.unmodifiableMap(shortfalls);
    }

    public boolean allComeBack() {
        return shortfalls.isEmpty();
    }
}
