package dev.xshred.engine.path;

import static dev.xshred.engine.xml.RandomXml.oneOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.RandomXml;
import dev.xshred.engine.xml.TreeReader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** Our side reads only what the path can reach, so this also proves that nothing needed is skipped. */
class PathsAgainstXPathTest {
    private final XPath xpath = XPathFactory.newDefaultInstance().newXPath();

    @Property(tries = 150, seed = "3")
    void selectTheSameNodes(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        compare(RandomXml.plain(random), random);
    }

    /** Only long lists are remembered and indexed. */
    @Property(tries = 25, seed = "4")
    void selectTheSameNodesAmongManySiblings(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        String siblings = Stream.generate(() -> RandomXml.plain(random))
                .map(xml -> xml.replaceFirst("^<r\\b", "<a").replaceFirst("</r>$", "</a>"))
                .limit(36)
                .collect(Collectors.joining());
        compare("<r>" + siblings + "</r>", random);
    }

    private void compare(String xml, Random random) throws Exception {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
        factory.setCoalescing(true);
        Document dom = factory.newDocumentBuilder().parse(new InputSource(new StringReader(xml)));
        for (int i = 0; i < 20; i++) {
            String path = union(random);
            List<String> expected = new ArrayList<>();
            NodeList nodes = (NodeList)
                    xpath.evaluate(path.replace("current()", "/r"), dom.getDocumentElement(), XPathConstants.NODESET);
            for (int n = 0; n < nodes.getLength(); n++) {
                org.w3c.dom.Node node = nodes.item(n) == dom ? dom.getDocumentElement() : nodes.item(n);
                String name = nodes.item(n).getNodeName();
                expected.add((name.startsWith("#") ? "" : name) + "=" + node.getTextContent());
            }

            assertThat(ours(path, xml)).as("%s in %s", path, xml).isEqualTo(expected);
            Statistics.collect(expected.isEmpty());
        }
        Statistics.coverage(cases -> cases.check(false).percentage(share -> share > 20));
    }

    private static List<String> ours(String text, String xml) {
        Path root = Path.parse("/r", PathNames.NONE);
        Path path = Path.parse(text, PathNames.NONE);
        PathReads reads = new PathReads();
        reads.read(path, reads.select(root, reads.top()));
        Node document = new TreeReader(reads.document(), Limits.DEFAULT).read(Xml.of(xml));
        Node element = root.select(document, null).get(0);
        // Results are remembered once a document has been costly, and indexes are made when they are asked for again.
        document.allowance().spend(100_000);
        List<Node> first = path.select(element, null);
        assertThat(path.select(element, null)).isEqualTo(first);
        return first.stream().map(node -> node.name() + "=" + node.text()).toList();
    }

    private static String union(Random random) {
        return switch (random.nextInt(8)) {
            case 0 -> path(random, 1) + " | " + path(random, 1);
            case 1 -> "(" + path(random, 0) + ")[" + oneOf(random, List.of("1", "2", "last()")) + "]";
            default -> path(random, 2);
        };
    }

    private static String path(Random random, int predicates) {
        StringBuilder path = new StringBuilder(oneOf(random, List.of("", "", "", "/r/", "//", ".//", "../r/")));
        for (int steps = random.nextInt(3); ; steps--) {
            boolean hasAxis = !path.toString().endsWith("//") && !path.isEmpty() && random.nextInt(4) == 0;
            path.append(hasAxis ? oneOf(random, List.of("following-sibling::", "preceding-sibling::")) : "");
            path.append(random.nextInt(3) == 0 ? "*" : oneOf(random, RandomXml.ELEMENTS));
            for (int i = 0; i < predicates && random.nextInt(hasAxis ? 2 : 3) == 0; i++) {
                path.append('[').append(predicate(random)).append(']');
            }
            if (steps == 0) {
                return path
                        + oneOf(random, List.of("", "", "/@x", "/@*", "/text()", "/..", "/@y/..", "//text()", "/."));
            }
            path.append(oneOf(random, List.of("/", "/", "//", "/../")));
        }
    }

    private static String predicate(Random random) {
        String operand = oneOf(
                random,
                List.of(
                        "@x",
                        "@y",
                        ".",
                        "a",
                        "*/@x",
                        "../@y",
                        "text()",
                        "b/c",
                        "preceding-sibling::a/@x",
                        "following-sibling::*/@y",
                        "following-sibling::*[1]/self::b",
                        "preceding-sibling::*[last()]"));
        String value = oneOf(
                random,
                List.of(
                        "'1'",
                        "2",
                        "'ab'",
                        "''",
                        "@y",
                        "c",
                        "true()",
                        "/r/a/@x",
                        "../a/@y",
                        "current()/@x",
                        "current()/a/@y",
                        "preceding-sibling::*/@y"));
        return switch (random.nextInt(11)) {
            case 0 ->
                oneOf(
                        random,
                        List.of(
                                "1",
                                "2",
                                "last()",
                                "last() - 1",
                                "position() mod 2 = 1",
                                "position() > 1",
                                "position() <= 2"));
            case 1 -> operand;
            case 2 -> "not(" + operand + ")";
            case 3 -> "name() = 'a' or local-name(..) != 'b' and " + operand;
            case 4 -> oneOf(random, List.of("starts-with(", "contains(")) + operand + ", " + value + ")";
            case 5 -> "count(" + operand + ") > 1";
            case 6 -> "normalize-space(" + operand + ") = 'b' or string-length() = 2";
            case 7 -> "substring-after(concat(" + operand + ", '.0'), '.') = substring-before('0-', '-')";
            default -> operand + oneOf(random, List.of(" = ", " != ", " < ", " >= ")) + value;
        };
    }
}
