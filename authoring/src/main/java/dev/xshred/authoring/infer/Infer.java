package dev.xshred.authoring.infer;

import dev.xshred.authoring.AuthoringException;
import dev.xshred.authoring.Sample;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.xml.ReadPlace;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One run that makes a contract of samples, of a schema, or of both. */
public final class Infer {
    private static final int MOST_NAMED = 10;

    private final XsdChoice xsd;
    private final Consumer<String> notes;
    private final @Nullable SchemaReader schema;
    private final Inference inference;
    private final TreeReader reader;
    private final UnaryOperator<Xml> preparation;
    private long documents;
    private long unreadable;

    /**
     * @param preparation gives the XML that the contract's paths will read
     * @param notes receives messages about what the contract will not cover
     */
    public Infer(XsdChoice xsd, Limits limits, UnaryOperator<Xml> preparation, Consumer<String> notes) {
        this.preparation = preparation;
        this.xsd = xsd;
        this.notes = notes;
        this.schema = xsd.files().isEmpty() ? null : new SchemaReader(SchemaFiles.load(xsd.files()));
        this.inference = new Inference(schema == null ? null : schema.document());
        this.reader = new TreeReader(ReadPlace.everything(), limits);
    }

    public void add(Sample sample) {
        documents++;
        String fault = learnFrom(sample);
        if (fault != null && ++unreadable <= MOST_NAMED) {
            notes.accept("skipped " + sample.name() + ": " + fault);
        }
    }

    /** Call after the last sample. Returns how many were unreadable, and throws if all were. */
    public long endOfSamples() {
        if (unreadable == documents) {
            throw new AuthoringException("none of the documents could be read.");
        }
        if (unreadable > MOST_NAMED) {
            notes.accept("skipped " + unreadable + " of " + documents + " documents in all");
        }
        return unreadable;
    }

    /**
     * Call once.
     *
     * @param name what the tables' names start with; null for the root element's
     */
    public ObjectNode contract(@Nullable String name) {
        if (schema != null) {
            applySchema(schema);
        }
        return inference.contract(name);
    }

    /** Call once, in place of {@link #contract}. Gives the JSON with what the samples add to the contract. */
    public ObjectNode extend(Contract contract, ObjectNode json, @Nullable String name) {
        return inference.extend(contract, json, name);
    }

    /** Returns why the document could not be used, or null if it was. */
    private @Nullable String learnFrom(Sample sample) {
        Xml xml = sample.document().xml();
        if (sample.refusal() != null || xml == null) {
            return sample.refusal() != null ? sample.refusal().explanation() : "its XML is null";
        }
        try {
            inference.add(reader.read(preparation.apply(xml)));
            return null;
        } catch (UnreadableXml fault) {
            return fault.finding().explanation();
        } catch (PastLimit past) {
            return past.finding().message();
        }
    }

    private void applySchema(SchemaReader schema) {
        for (QName root : inference.undeclaredRoots()) {
            notes.accept(
                    "the schema does not declare the root " + root + ", so only the samples describe those documents");
        }
        chosenRoots(schema).forEach(inference::addRoot);
        if (xsd.onlySeen()) {
            return;
        }
        String tooLarge = "the schema allows more than " + Completion.MOST_PLACES + " paths, so ";
        if (inference.schemaFits(Integer.MAX_VALUE)) {
            inference.complete(Integer.MAX_VALUE);
        } else if (documents > 0) {
            notes.accept(tooLarge + "what no sample has is left out");
        } else {
            int levels = 2;
            while (inference.schemaFits(levels + 1)) {
                levels++;
            }
            inference.complete(levels);
            notes.accept(tooLarge + "elements below level " + levels
                    + " are kept as xml; give samples to get columns for theirs");
        }
    }

    private List<QName> chosenRoots(SchemaReader schema) {
        Set<QName> declared = schema.document().children.keySet();
        List<String> names = declared.stream().map(QName::getLocalPart).toList();
        for (String root : xsd.roots()) {
            if (!names.contains(root)) {
                throw new AuthoringException("the schema has no global element " + root + Nearest.hint(root, names));
            }
        }
        if (!xsd.roots().isEmpty() || documents > 0) {
            return declared.stream()
                    .filter(root -> xsd.roots().contains(root.getLocalPart()))
                    .toList();
        }
        List<QName> likely = schema.likelyRoots(xsd.files().get(xsd.files().size() - 1));
        if (likely.size() != 1) {
            String some = (likely.isEmpty() ? declared : likely)
                    .stream().limit(MOST_NAMED).map(QName::getLocalPart).collect(Collectors.joining(", "));
            throw new AuthoringException(
                    "the schema does not say which element is the root. Give a sample, or name it with" + " --root"
                            + (some.isEmpty() ? "." : ", for example one of: " + some));
        }
        return likely;
    }
}
