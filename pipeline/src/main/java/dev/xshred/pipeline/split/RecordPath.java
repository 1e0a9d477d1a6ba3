package dev.xshred.pipeline.split;

import dev.xshred.pipeline.PipelineException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which elements of a file are its records. It is decided at the start tag, so a path has only names, {@code *},
 * {@code /}, {@code //} and {@code |}. One that starts with a name matches at any depth.
 */
public final class RecordPath {
    private static final Pattern STEP =
            Pattern.compile("\\G(/{0,2})(\\*|[^\\s/|\\[\\]()@*=<>\"'$,.][^\\s/|\\[\\]()@*=<>\"'$,]*+)");

    /** @param name with a prefix only if the file must have that very prefix */
    private record NameTest(boolean anyDepth, String name) {
        boolean matches(String element) {
            return name.equals("*")
                    || name.equals(element)
                    || (element.endsWith(name) && element.charAt(element.length() - name.length() - 1) == ':');
        }
    }

    private final String text;
    private final List<List<NameTest>> alternatives;

    private RecordPath(String text, List<List<NameTest>> alternatives) {
        this.text = text;
        this.alternatives = alternatives;
    }

    public static RecordPath parse(String text) {
        return new RecordPath(
                text,
                Arrays.stream(text.split("\\|", -1))
                        .map(alternative -> steps(alternative.strip()))
                        .toList());
    }

    private static List<NameTest> steps(String path) {
        List<NameTest> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        int end = 0;
        while (step.find() && (steps.isEmpty() || !step.group(1).isEmpty())) {
            steps.add(new NameTest(step.group(1).length() != 1, step.group(2)));
            end = step.end();
        }
        if (steps.isEmpty() || end < path.length() || path.contains("::")) {
            throw new PipelineException("--split takes element names with /, //, * and |, such as /orders/order."
                    + " It takes no predicates or attributes.");
        }
        return steps;
    }

    /** @param elements the names from the root down, as the file spells them */
    boolean matches(List<String> elements) {
        for (List<NameTest> steps : alternatives) {
            if (matches(steps, elements)) {
                return true;
            }
        }
        return false;
    }

    private static boolean matches(List<NameTest> steps, List<String> elements) {
        // Whether the first i steps can be used up by the elements so far.
        boolean[] reached = new boolean[steps.size() + 1];
        reached[0] = true;
        for (String element : elements) {
            for (int i = steps.size(); i >= 0; i--) {
                boolean stays = i < steps.size() && reached[i] && steps.get(i).anyDepth();
                reached[i] =
                        stays || (i > 0 && reached[i - 1] && steps.get(i - 1).matches(element));
            }
        }
        return reached[steps.size()];
    }

    @Override
    public String toString() {
        return text;
    }
}
