package dev.xshred.pipeline.split;

import dev.xshred.pipeline.PipelineException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value outside the records that each of them gets as {@code $source.NAME}. */
public record Carry(String name, String path, List<Place> places) {
    private static final Pattern NAMED = Pattern.compile("\\s*([\\p{L}_][\\p{L}\\p{N}_]*)\\s*=(.+)");
    private static final Pattern ATTRIBUTE = Pattern.compile("(.+)/@([^\\s/\\[\\]()@*=]+)");
    private static final String UP = "../";

    /** @param attribute null for the element's text */
    record Place(RecordPath element, @Nullable String attribute) {}

    /** @param records the path of the records, from which a leading {@code ..} goes up */
    static Carry parse(String text, String records) {
        Matcher named = NAMED.matcher(text);
        if (!named.matches()) {
            throw new PipelineException(
                    "--carry takes NAME=PATH, such as batch=/feed/@batch, with a name of letters, digits and _.");
        }
        String path = named.group(2).strip();
        return new Carry(
                named.group(1),
                path,
                Arrays.stream(path.split("\\|", -1))
                        .map(alternative -> place(absolute(alternative.strip(), records.strip())))
                        .toList());
    }

    private static String absolute(String path, String context) {
        if (!path.startsWith(UP)) {
            return path;
        }
        int slash = context.lastIndexOf('/');
        if (slash < 1 || context.contains("|") || context.charAt(slash - 1) == '/') {
            throw new PipelineException(
                    "--carry can go up with .. only as far as --split names the elements. Give its path from the top, such as /feed/@batch.");
        }
        String parent = context.substring(0, slash);
        String rest = path.substring(UP.length());
        return rest.startsWith(UP) ? absolute(rest, parent) : parent + "/" + rest;
    }

    private static Place place(String path) {
        Matcher attribute = ATTRIBUTE.matcher(path);
        try {
            return attribute.matches()
                    ? new Place(RecordPath.parse(attribute.group(1)), attribute.group(2))
                    : new Place(RecordPath.parse(path), null);
        } catch (PipelineException e) {
            throw new PipelineException(
                    "--carry takes a path of element names that may end in an attribute, such as /feed/header/sent or /feed/@batch. It takes no predicates.",
                    e);
        }
    }

    @Override
    public String toString() {
        return name + "=" + path;
    }
}
