package dev.xshred.authoring.report;

import dev.xshred.engine.contract.ContractSet;
import java.util.List;
import java.util.Map;

/**
 * What a check found, in the form that both the terminal and the page show.
 *
 * @param rows of each table; empty if no document was read
 */
public record Report(
        ContractSet contract,
        List<String> summary,
        List<Section> sections,
        Map<String, Long> rows,
        long documents,
        long accepted) {
    /**
     * @param cells texts, counts as {@code Long}, or {@link Share}s; an empty text for none
     */
    public record Section(String title, String note, Style style, List<String> headings, List<List<Object>> cells) {}

    public enum Style {
        TABLE,
        /** For long texts: each row's first cell is a title, and the others stand below it. */
        ENTRIES
    }

    public record Share(long part, long whole) {
        /** Says 0% and 100% only if that is exact. */
        @Override
        public String toString() {
            long percent = Math.round(100.0 * part / whole);
            return part > 0 && percent == 0 ? "<1%" : part < whole && percent == 100 ? ">99%" : percent + "%";
        }
    }
}
