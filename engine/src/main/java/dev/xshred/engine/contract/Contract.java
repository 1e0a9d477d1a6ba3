package dev.xshred.engine.contract;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.IgnoredPaths;
import dev.xshred.engine.xml.SchemaGate;
import dev.xshred.engine.xslt.Stylesheet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A checked contract, with its paths and expressions parsed.
 *
 * @param name its own, else that of its root table
 * @param when a condition on the root element, without which the contract does not take a document
 * @param tables in the order of the layout's tables
 * @param required paths from the root element that must each find something
 * @param json the contract in the native format, with the text of its stylesheet in place of a file name
 * @param selfContainedJson the same with its XSD files in it too, so that it needs no file at all
 * @param fingerprint changes with any edit that may affect the rows, including one to a file that the contract uses
 */
public record Contract(
        String name,
        Path root,
        @Nullable Expression when,
        List<Path> required,
        Decoding decoding,
        @Nullable SchemaGate schema,
        @Nullable Stylesheet stylesheet,
        List<TableMapping> tables,
        Layout layout,
        SourceHints source,
        boolean autoEvolve,
        IgnoredPaths ignored,
        boolean rejectsUnread,
        String json,
        String selfContainedJson,
        String fingerprint)
        implements ContractSet {

    @Override
    public List<Contract> members() {
        return List.of(this);
    }

    public static IgnoredPaths ignoredBy(List<Contract> contracts) {
        return new IgnoredPaths(contracts.stream()
                .flatMap(contract -> contract.ignored.all().stream())
                .toList());
    }

    public TableMapping mapping(String table) {
        return tables.get(layout.indexOf(table));
    }

    /** Gives the XML that the paths read. It throws {@link dev.xshred.engine.xml.UnreadableXml}. */
    public UnaryOperator<Xml> preparation(Limits limits) {
        if (stylesheet != null) {
            return stylesheet.within(limits, decoding);
        }
        return readsAsGiven() ? UnaryOperator.identity() : xml -> decoding.apply(xml, limits);
    }

    /** Whether it has no {@linkplain #preparation preparation}, so that it can share a tree with other contracts. */
    public boolean readsAsGiven() {
        return stylesheet == null && decoding.equals(Decoding.STANDARD);
    }

    @Override
    public long heapBytes(Limits limits, int length) {
        return limits.heapBytes(length)
                + (decoding.equals(Decoding.STANDARD) ? 0 : 4L * length)
                + (stylesheet == null ? 0 : Stylesheet.heapBytes(limits, length))
                + (schema == null ? 0 : SchemaGate.heapBytes(limits, length));
    }

    @Override
    public String toString() {
        return "Contract " + name;
    }
}
