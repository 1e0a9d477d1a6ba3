package dev.xshred.engine.api;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.layout.Table;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A contract, ready to turn documents into rows. It is immutable and thread-safe: load it once and share it.
 *
 * <pre>{@code
 * XmlShredder shredder = XmlShredder.load(Path.of("orders.json"));
 * for (TableRow line : shredder.shred(Path.of("order.xml")).rows("order_line")) {
 *     System.out.println(line.get("sku"));
 * }
 * }</pre>
 *
 * <p>A contract with {@code xslt} also needs {@code net.sf.saxon:Saxon-HE} on the class path.
 */
public final class XmlShredder {
    private final ContractSet contract;
    private final Limits limits;
    private final Shredder shredder;

    private XmlShredder(ContractSet contract, Limits limits) {
        this.contract = contract;
        this.limits = limits;
        this.shredder = new Shredder(contract, limits);
    }

    /**
     * Loads a contract, or a list of them, from a JSON or YAML file.
     *
     * @throws IllegalArgumentException if it cannot be read or is wrong. The message has each problem and its place
     */
    public static XmlShredder load(Path contract) {
        return of(() -> Contracts.loadAll(contract));
    }

    /**
     * Reads a contract from its JSON. Files that it names are looked for in the working directory.
     *
     * @throws IllegalArgumentException if it is wrong
     */
    public static XmlShredder parse(String json) {
        if (!Contracts.isJson(json)) {
            throw new IllegalArgumentException("this is not a contract's JSON; load(Path) reads a file");
        }
        return of(() -> Contracts.loadAll(json));
    }

    private static XmlShredder of(Supplier<ContractSet> loading) {
        try {
            return new XmlShredder(loading.get(), Limits.DEFAULT);
        } catch (ContractException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** The same contract with other limits on a document than 32 MB and 100,000 rows. */
    public XmlShredder withLimits(int maxDocumentBytes, int maxRows) {
        if (maxDocumentBytes < 1 || maxRows < 1) {
            throw new IllegalArgumentException("a limit must be 1 or more");
        }
        return new XmlShredder(
                contract, new Limits(maxDocumentBytes, limits.depth(), maxRows, limits.entityExpansions()));
    }

    /** The names of the contract's tables, each after its parent. */
    public List<String> tables() {
        return contract.layout().tables().stream().map(Table::name).toList();
    }

    /** Shreds a file, whose name the contract can read as {@code $key}. */
    public ShreddedDocument shred(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {

            return shred(in.readNBytes(limits.bytesToRead()), String.valueOf(file.getFileName()), Map.of());
        }
    }

    /** Shreds a document as it is stored: in any encoding, gzipped, or binary MARC. A bad one is rejected, not thrown. */
    public ShreddedDocument shred(byte[] xml) {
        return shred(xml, null, Map.of());
    }

    /** Shreds a text, whatever encoding it declares. A bad one is rejected, not thrown. */
    public ShreddedDocument shred(String xml) {
        return shred(xml, null, Map.of());
    }

    /** As {@link #shred(byte[])}, with what the contract reads as {@code $key} and {@code $source.NAME}. */
    public ShreddedDocument shred(byte[] xml, @Nullable String key, Map<String, @Nullable String> source) {
        return shred(new Document(key, Xml.of(xml), source));
    }

    /** As {@link #shred(String)}, with what the contract reads as {@code $key} and {@code $source.NAME}. */
    public ShreddedDocument shred(String xml, @Nullable String key, Map<String, @Nullable String> source) {
        return shred(new Document(key, Xml.of(xml), source));
    }

    private ShreddedDocument shred(Document document) {
        return new ShreddedDocument(contract.layout(), shredder.shred(document));
    }
}
