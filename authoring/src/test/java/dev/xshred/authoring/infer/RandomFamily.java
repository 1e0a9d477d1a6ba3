package dev.xshred.authoring.infer;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Documents built from few names, so that they clash, nest and repeat in every way. It remembers each value it wrote. */
final class RandomFamily {
    private static final List<String> NAMES = List.of(
            "a",
            "b",
            "item",
            "items",
            "order",
            "Order",
            "id",
            "ID",
            "p:id",
            "p:item",
            "q:item",
            "type",
            "value",
            "text",
            "or",
            "xmin",
            "größe",
            "名前",
            "a-b",
            "a.b",
            "_",
            "source_key",
            "item_seq",
            "price",
            "AVeryLongElementNameThatByItselfTakesMoreThanSixtyThreeBytesOfAnyColumnName");
    private static final List<String> ATTRIBUTES =
            List.of("id", "p:id", "q:id", "type", "xsi:type", "xml:lang", "lang", "nil", "value", "a", "user", "price");

    final List<String> documents = new ArrayList<>();

    /** Of each document. Text beside elements is among them piece by piece. */
    final List<List<String>> values = new ArrayList<>();

    private final Random random;
    private final List<String> names = new ArrayList<>(NAMES);
    private final double mixing;
    private final long seed;
    private int serial = 1_000;

    RandomFamily(long seed) {
        this.seed = seed;
        random = new Random(new SplittableRandom(seed).nextLong());
        Collections.shuffle(names, random);
        names.subList(2 + random.nextInt(9), names.size()).clear();
        mixing = List.of(0.0, 0.0, 0.02, 0.3).get(random.nextInt(4));
        int roots = 1 + random.nextInt(2);
        for (int i = 1 + random.nextInt(6); i > 0; i--) {
            values.add(new ArrayList<>());
            StringBuilder xml = new StringBuilder();
            String declarations =
                    " xmlns:p='urn:p' xmlns:q='urn:q' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'"
                            + (random.nextInt(3) == 0 ? " xmlns='urn:v" + random.nextInt(2) + "'" : "");
            element(names.get(random.nextInt(roots)), declarations, 0, xml);
            documents.add(xml.toString());
        }
    }

    private void element(String name, String declarations, int depth, StringBuilder xml) {
        xml.append('<').append(name).append(declarations);
        for (String attribute : ATTRIBUTES) {
            if (random.nextInt(10) == 0) {
                xml.append(' ')
                        .append(attribute)
                        .append("='")
                        .append(value(attribute))
                        .append('\'');
            }
        }
        int children = depth < 5 && random.nextInt(6) >= depth ? random.nextInt(4) + (depth == 0 ? 1 : 0) : 0;
        boolean nil = children == 0 && random.nextInt(10) == 0;
        xml.append(nil ? " xsi:nil='true'>" : ">");
        if (children == 0 && random.nextInt(5) < (nil ? 1 : 4)) {
            String value = value(name);
            int cut = random.nextInt(8) == 0 ? 1 : 0;
            xml.append(value, 0, cut).append(cut > 0 ? "<!-- -->" : "").append(value.substring(cut));
        }
        for (int i = 0; i < children; i++) {
            xml.append(random.nextDouble() < mixing ? remember(" piece" + serial++ + " ") : "\n  ");
            element(names.get(random.nextInt(names.size())), "", depth + 1, xml);
        }
        xml.append("</").append(name).append('>');
    }

    /** A name mostly has one kind of value, so that typed columns arise. */
    private String value(String name) {
        int number = serial++;
        int kind = random.nextInt(12) == 0 ? random.nextInt(10) : Math.floorMod(name.hashCode() + seed, 10);
        return remember(
                switch (kind) {
                    case 0 -> "" + number;
                    case 1 -> number + "." + (1 + random.nextInt(9)) + "0".repeat(random.nextInt(12)) + "7";
                    case 2 -> "00" + number;
                    case 3 -> "4111111111111111111" + number;
                    case 4 -> LocalDate.ofEpochDay(number).toString();
                    case 5 -> LocalDate.ofEpochDay(number) + "T10:11:12" + (random.nextInt(8) == 0 ? ".123456789" : "");
                    case 6 -> "  padded" + number + " ";
                    case 7 -> "1," + number % 1_000 + "e" + number;
                    case 8 -> "long" + number + "é".repeat(random.nextInt(900));
                    default -> "word" + number;
                });
    }

    private String remember(String value) {
        values.get(values.size() - 1).add(value);
        return value;
    }
}
