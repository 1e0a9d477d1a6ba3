package dev.xshred.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.json.JsonMapper;

/** A small contract and its documents, for tests of the commands that read them. */
public final class Orders {
    public static final String CONTRACT = """
            {"xshred": 1, "root": "/order", "tables": {
              "orders": {"key": "id", "columns": {
                "id": {"from": "@id", "type": "int"},
                "origin": {"from": "$key", "type": "text"},
                "note": {"from": "note", "type": "text(10)"}}},
              "line": {"parent": "orders", "rows": "line", "key": "sku", "columns": {
                "sku": {"from": "@sku", "type": "text(10)"}}}}}""";

    private Orders() {}

    public static String order(int id, String note) {
        return "<order id='" + id + "'><note>" + note + "</note><line sku='s" + id + "'/></order>";
    }

    /** A record file. */
    public static String orders(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> order(id, "n" + id))
                .collect(Collectors.joining("\n", "<orders>\n", "\n</orders>\n"));
    }

    public static Path write(Path file, String content) throws IOException {
        Files.createDirectories(file.getParent());
        return file.toString().endsWith(".gz") ? Files.write(file, gzip(content)) : Files.writeString(file, content);
    }

    public static byte[] gzip(String content) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(content.getBytes(StandardCharsets.UTF_8));
        }
        return packed.toByteArray();
    }

    /** One value of each line that {@code rows} printed. */
    public static List<String> each(Run rows, String pointer) {
        return rows.out()
                .lines()
                .map(line -> JsonMapper.shared().readTree(line).at(pointer).asString(""))
                .toList();
    }

    /** A binary MARC record in UTF-8, a character for each byte, with a control number and a title. */
    public static String marc(String number, String title) {
        String control = number + "\u001E";
        String data = "10\u001Fa" + new String(title.getBytes(UTF_8), ISO_8859_1) + "\u001E";
        String directory = "001%04d00000245%04d%05d\u001E".formatted(control.length(), data.length(), control.length());
        int base = 24 + directory.length();
        return "%05dnam a22%05d   4500".formatted(base + control.length() + data.length() + 1, base) + directory
                + control + data + "\u001D";
    }
}
