package dev.xshred.authoring.infer;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.reading.ContractReader;
import dev.xshred.engine.xml.Node;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Gathers samples, and makes the contract that keeps all of their values. */
final class Inference {
    private final Shape top;
    private final Namespaces namespaces = new Namespaces();
    private final Sampler sampler;
    private final KeyEvidence keys = new KeyEvidence();

    /** @param schema the document node, as a schema declares it */
    Inference(@Nullable XsdDeclaration schema) {
        this.top = new Shape(new QName(""), schema);
        this.sampler = new Sampler(top, namespaces);
    }

    void add(Node document) {
        Node root = document.firstChild();
        while (root != null && root.kind() != Node.Kind.ELEMENT) {
            root = root.next();
        }
        sampler.add(Objects.requireNonNull(root));
        // With a schema, the tables must not depend on the samples.
        if (top.declaration == null) {
            keys.add(root);
        }
    }

    /** Makes the contract accept a root that the schema declares, whether or not a sample has it. */
    void addRoot(QName name) {
        top.child(name);
    }

    /** The roots of samples that the schema does not declare. */
    List<QName> undeclaredRoots() {
        return top.children.values().stream()
                .filter(root -> root.declaration == null)
                .map(root -> root.name)
                .toList();
    }

    boolean schemaFits(int levels) {
        return new Completion(namespaces).fits(top, levels);
    }

    /** Adds what the schema allows and no sample had, down to that many levels of elements. */
    void complete(int levels) {
        top.children.values().forEach(root -> new Completion(namespaces).complete(root, levels));
    }

    /**
     * Call once.
     *
     * @param name what the tables' names start with; null for the root element's
     */
    ObjectNode contract(@Nullable String name) {
        conclude();
        List<Shape> roots = List.copyOf(top.children.values());
        String rootPath = roots.stream().map(this::path).collect(Collectors.joining(" | "));
        Shape envelope =
                roots.stream().filter(this::enclosesOtherRoots).findFirst().orElse(null);
        Shape root = envelope != null ? envelope : roots.get(0);
        top.children.forEach((key, other) -> {
            if (!other.equals(root) && envelope != null) {
                envelope.adopt(key, other);
                Objects.requireNonNull(envelope.children.get(key)).alsoRoot = true;
            } else if (!other.equals(root)) {
                root.absorb(other);
            }
        });
        List<Draft> drafts =
                envelope != null ? drafts(root, Set.of(), path(envelope)) : drafts(root, top.children.keySet(), ".");
        ObjectNode tables = JsonNodeFactory.instance.objectNode();
        new ContractWriter(name != null ? name : root.name.getLocalPart(), drafts, tables)
                .write(keys.paths(), List.of());

        ObjectNode contract = JsonNodeFactory.instance.objectNode().put("xshred", ContractReader.FORMAT);
        contract.put("root", rootPath);
        namespaces
                .declarations()
                .forEach((prefix, uri) ->
                        contract.withObjectProperty("namespaces").put(prefix, uri));
        return contract.set("tables", tables);
    }

    /**
     * Drafting may make an element opaque (stored as XML), which hides the levels nested in it. Paths found only at
     * those levels would get columns that nothing fills, so drafting is repeated without them.
     */
    private List<Draft> drafts(Shape root, Set<QName> names, String path) {
        while (true) {
            Shape folded = root.copy();
            Folding.fold(folded, names);
            List<Draft> drafts = Tabling.of(folded, path, namespaces);
            if (!folded.closeOriginals()) {
                return drafts;
            }
        }
    }

    private void conclude() {
        Interleaving.conclude(top);
        namespaces.unify(top);
        top.children.values().forEach(Sampler::closeProseIn);
        Repetition.spread(top);
    }

    /** Call once, in place of {@link #contract}. */
    ObjectNode extend(Contract contract, ObjectNode json, @Nullable String name) {
        conclude();
        return new Extension(contract, namespaces).of(top, json, name);
    }

    private String path(Shape root) {
        return "/" + namespaces.element(root.name).step();
    }

    /**
     * Whether this root is an optional wrapper of the other roots, as {@code testsuites} is of {@code testsuite}.
     * Wrapped and unwrapped elements then share a table.
     */
    private boolean enclosesOtherRoots(Shape root) {
        return top.children.size() > 1
                && top.children.entrySet().stream()
                        .allMatch(other -> !other.getValue().encloses(root.name.getLocalPart())
                                && (other.getValue().equals(root) || root.children.containsKey(other.getKey())));
    }
}
