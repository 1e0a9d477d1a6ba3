package dev.xshred.bench;

import com.ctc.wstx.stax.WstxInputFactory;
import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.plan.Plan;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.xml.TreeReader;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** One operation is a pass over all the documents of a folder, which are in memory. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class ShreddingBenchmark {
    @Param("")
    public String contract;

    @Param("")
    public String folder;

    @Param({"bytes", "strings"})
    public String form;

    private final XMLInputFactory woodstox = new WstxInputFactory();
    private final XMLInputFactory aalto = new InputFactoryImpl();
    private Shredder shredder;
    private TreeReader blindReader;
    private Plan plan;
    private List<Xml> documents;

    @Setup
    public void load() {
        Contract loaded = Contracts.load(contract);
        shredder = new Shredder(loaded, Limits.DEFAULT);
        blindReader = new TreeReader(ContractReads.of(loaded.members()).document(), Limits.DEFAULT);
        plan = new Plan(loaded, loaded.sourceColumns(), Limits.DEFAULT);
        Documents files = Documents.in(Path.of(folder));
        documents = IntStream.range(0, files.count())
                .mapToObj(i -> form.equals("bytes") ? Xml.of(files.bytes(i)) : Xml.of(files.text(i)))
                .toList();
    }

    @Benchmark
    public void shred(Blackhole sink) {
        for (Xml xml : documents) {
            RowSet rows = shredder.shred(new Document("key", xml));
            if (rows instanceof RowSet.Rejected) {
                throw new IllegalStateException("the contract rejects a document: " + rows.findings());
            }
            sink.consume(rows);
        }
    }

    /** The same work without recording unread paths. */
    @Benchmark
    public void withoutDrift(Blackhole sink) {
        for (Xml xml : documents) {
            sink.consume(plan.run(new Document("key", xml), blindReader.read(xml)));
        }
    }

    @Benchmark
    public void woodstox(Blackhole sink) throws XMLStreamException {
        pass(woodstox, sink);
    }

    @Benchmark
    public void aalto(Blackhole sink) throws XMLStreamException {
        pass(aalto, sink);
    }

    /** Asks for nothing but the next event, so the parser may skip lazily whatever it can. */
    private void pass(XMLInputFactory parser, Blackhole sink) throws XMLStreamException {
        for (Xml xml : documents) {
            XMLStreamReader reader = xml instanceof Xml.Text text
                    ? parser.createXMLStreamReader(new StringReader(text.text()))
                    : parser.createXMLStreamReader(new ByteArrayInputStream(((Xml.Bytes) xml).bytes()));
            while (reader.hasNext()) {
                sink.consume(reader.next());
            }
            reader.close();
        }
    }
}
