package dev.xshred.bench;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.RowSet;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Mappings that take quadratic time if each row is evaluated by itself, each beside a plain column. No server runs. */
final class Shapes {
    private static final List<Integer> ROWS = List.of(3_000, 30_000);
    private static final int ROWS_IN_A_MEASUREMENT = 300_000;

    private static final String CONTRACT = """
            {"xshred": 1, "root": "/r", "choices": {"all": "i"}, "tables": {
              "r": {"key": "no", "columns": {
                "no": {"value": 1, "type": "int"}, "keys": {"from": "count(ps/p/@k)", "type": "int"}}},
              "i": {"parent": "r", "rows": "%s", "key": ["no", "n"],
                "choices": {"me": ".", "same": {"from": "../i", "where": "{@id} = {$me/@ref}"}},
                "columns": {"n": {"from": "position()", "type": "int"}, "v": {%s}}}}}""";

    private record Shape(String name, String rows, String column) {
        Shape(String name, String column) {
            this(name, "i", column);
        }

        static Shape ofPath(String path) {
            return new Shape("`" + path + "`", path(path));
        }

        static Shape ofExpression(String expression) {
            return new Shape("`" + expression + "`", expression(expression));
        }
    }

    private static final List<Shape> SHAPES = List.of(
            Shape.ofExpression("{@a} + SUM({../i/@a})"),
            Shape.ofExpression("{@a} / SUM({../i/@a})"),
            Shape.ofExpression("MAX({../i}, {@a})"),
            Shape.ofExpression("SUM({../i[@g = $me/@g]/@a})"),
            Shape.ofPath("//h"),
            Shape.ofPath("../h"),
            Shape.ofPath("../i[1]/@a"),
            Shape.ofPath("../i[last()]/@a"),
            Shape.ofPath("$all[1]/@a"),
            new Shape("rows `i[@k = ../ps/p/@k]`", "i[@k = ../ps/p/@k]", path("@a")),
            Shape.ofPath("../i[@id = $me/@ref]/@a"),
            new Shape("a choice with `where` `{@id} = {$me/@ref}`", path("$same/@a")),
            Shape.ofExpression("CASE WHEN {../text} LIKE {../pattern} THEN 0 ELSE {@a} END"),
            Shape.ofExpression("CASE WHEN {@id} LIKE {../pattern} THEN 0 ELSE {@a} END"));

    private Shapes() {}

    static void measure(int repeats, Comparisons report) throws Exception {
        for (int rows : ROWS) {
            Xml xml = document(rows);
            for (Shape shape : SHAPES) {
                Shredder shaped = shredder(shape.rows(), shape.column());
                Shredder plain = shredder("i", path("@a"));
                List<Series> times =
                        Series.inTurns(repeats, List.of(() -> time(shaped, xml, rows), () -> time(plain, xml, rows)));
                report.add(new Comparison(
                        shape.name() + ", " + Comparisons.figure(rows) + " rows",
                        "a plain column",
                        "µs/row",
                        times.get(0),
                        times.get(1)));
            }
        }
    }

    private static double time(Shredder shredder, Xml xml, int rows) {
        long start = System.nanoTime();
        for (int i = 0; i < ROWS_IN_A_MEASUREMENT / rows; i++) {
            RowSet result = shredder.shred(new Document("key", xml));
            if (!(result instanceof RowSet.Accepted accepted)
                    || accepted.tables().get(1).size() != rows) {
                throw new IllegalStateException("the contract does not give every row: " + result.findings());
            }
        }
        return (System.nanoTime() - start) / 1e3 / ROWS_IN_A_MEASUREMENT;
    }

    private static Shredder shredder(String rows, String column) {
        return new Shredder(Contracts.load(CONTRACT.formatted(rows, column)), Limits.DEFAULT);
    }

    private static String path(String path) {
        return "\"from\": \"" + path + "\", \"type\": \"decimal(18,6)\"";
    }

    private static String expression(String expression) {
        return "\"expr\": \"" + expression + "\", \"type\": \"decimal(18,6)\"";
    }

    /** Everything in it grows with the rows: the keys, the text and the pattern that nearly matches it everywhere. */
    private static Xml document(int rows) {
        StringBuilder xml = new StringBuilder("<r><h>5</h><text>" + "a".repeat(rows) + "</text><pattern>%"
                + "a".repeat(rows / 2) + "b%</pattern><ps>");
        int keys = rows / 10;
        for (int i = 0; i < keys; i++) {
            xml.append("<p k='k" + i + "'/>");
        }
        xml.append("</ps>");
        for (int i = 0; i < rows; i++) {
            xml.append("<i id='n" + i + "' ref='n" + (i * 7 + 1) % rows + "' k='k" + i % keys + "' g='" + i % 10
                    + "' a='" + (1 + i % 997) + "'/>");
        }
        return Xml.of(xml.append("</r>").toString().getBytes(StandardCharsets.UTF_8));
    }
}
