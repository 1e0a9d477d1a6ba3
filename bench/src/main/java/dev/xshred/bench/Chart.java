package dev.xshred.bench;

import java.util.List;
import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;

/** Draws each ratio against its target, on a logarithmic scale. */
final class Chart {
    private static final int ROW = 38;
    private static final int TOP = 44;
    private static final int TARGET_X = 560;
    private static final int DOUBLING = 60;

    private Chart() {}

    static String of(List<Comparison> comparisons) {
        int height = TOP + ROW * comparisons.size();
        StringBuilder svg = new StringBuilder(format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="900" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                """, height));
        for (int doublings = -1; doublings <= 4; doublings++) {
            int x = TARGET_X + doublings * DOUBLING;
            svg.append(format(
                    "<path d=\"M%d 30V%d\" stroke=\"%s\"/><text x=\"%d\" y=\"22\" text-anchor=\"middle\">%s</text>\n",
                    x,
                    height,
                    doublings == 0 ? "#333" : "#ddd",
                    x,
                    doublings == 0 ? "target" : Comparisons.figure(Math.pow(2, doublings)) + "×"));
        }
        for (int i = 0; i < comparisons.size(); i++) {
            svg.append(bar(comparisons.get(i), TOP + ROW * i));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(Comparison line, int y) {
        double doublings = Math.log(line.shareOfTarget()) / Math.log(2);
        long length = Math.round(DOUBLING * Math.max(-1.5, Math.min(4.5, doublings)));
        return format(
                """
                <text x="10" y="%d">%s</text><text x="10" y="%d" fill="#666" font-size="11">against %s</text>
                <rect x="%d" y="%d" width="%d" height="18" fill="%s"/><text x="%d" y="%d">%s</text>
                """,
                y + 8,
                StringEscapeUtils.escapeXml10(line.work()),
                y + 22,
                StringEscapeUtils.escapeXml10(line.yardstick()),
                TARGET_X + Math.min(0, length),
                y,
                Math.max(1, Math.abs(length)),
                length >= 0 ? "#2b7bba" : "#d9782d",
                TARGET_X + Math.max(0, length) + 6,
                y + 14,
                Comparisons.figure(line.ratio().median()));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency for this one use.
    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }
}
