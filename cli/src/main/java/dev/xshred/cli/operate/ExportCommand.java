package dev.xshred.cli.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.authoring.reverse.Assembler;
import dev.xshred.cli.CommandException;
import dev.xshred.cli.ExitStatus;
import dev.xshred.cli.Terminal;
import dev.xshred.database.SetupException;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.load.Mapping;
import dev.xshred.database.stored.DocumentScan;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.Contract;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = {
            "Rebuild XML documents from the tables, and name the columns that cannot be reversed.",
            "Exits with 1 if shredding a rebuilt document does not give its rows again."
        },
        footer = {
            "  xshred export -f orders.pipeline.json --out orders/",
            "  xshred export -f orders.pipeline.json 1017"
        })
public final class ExportCommand implements Callable<Integer> {
    private static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

    private final Terminal terminal;

    @Parameters(paramLabel = "KEY", arity = "0..*", description = "Source keys. Default: all documents.")
    private List<String> keys = List.of();

    @Option(names = "--document-key", description = "The keys are those of the root table.")
    private boolean byDocument;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "A new folder, for a file a document. Default: standard output, inside <documents> unless"
                    + " there is one KEY.")
    private @Nullable Path out;

    @Option(names = "--deleted", description = "Include the rows that deleted documents have left.")
    private boolean deleted;

    @Mixin
    private PipelineOptions pipeline;

    ExportCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        PipelineOptions.Chosen chosen = pipeline.choose();
        Contract contract = chosen.requiredContract();
        Assembler assembler = new Assembler(contract, chosen.limits());
        ExportReport report = new ExportReport(assembler.irreversible());
        try (Transactions transactions = new Transactions(chosen.connection(), chosen.patience())) {
            StoredDocuments documents = new StoredDocuments(transactions, chosen.settings(), Mapping.of(contract));
            StoredLedger ledger = new StoredLedger(transactions, chosen.settings());
            try (Spool wanted = keys.isEmpty() ? documents.documentKeys() : named(documents, ledger)) {
                Output output = new Output();
                new DocumentScan(documents, ledger).read(wanted.iterator(), found -> {
                    Entry owner = found.owner();
                    if (owner != null && !owner.pipeline().equals(ledger.pipeline())) {
                        report.passOver("of the pipeline " + owner.pipeline());
                    } else if (owner != null && owner.seen().status().yieldsKeys() && !deleted && keys.isEmpty()) {
                        report.passOver("deleted at the source (--deleted includes them)");
                    } else {
                        Assembler.Assembled document = assembler.assemble(
                                found.tables(), owner == null ? found.documentKey() : owner.sourceKey());
                        output.write(document);
                        report.add(document);
                    }
                });
                output.finish();
            }
        }
        report.print(terminal.err());
        return report.allComeBack() ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private Spool named(StoredDocuments documents, StoredLedger ledger) {
        Map<String, Entry> entries = byDocument
                ? Map.of()
                : ledger.entries(keys.stream().map(StoredText::asKey).toList());
        List<String> documentKeys = keys.stream()
                .distinct()
                .map(key -> {
                    Entry entry = entries.get(StoredText.asKey(key));
                    String document = byDocument
                            ? key
                            : entry == null ? null : entry.applied().documentKey();
                    if (document == null || !exists(document, documents)) {
                        throw new CommandException("the tables have no rows of " + key + "."
                                + (byDocument || entry != null
                                        ? ""
                                        : " For a key of the root table, add --document-key."));
                    }
                    return document;
                })
                .toList();
        Spool spool = new Spool();
        documentKeys.forEach(spool::add);
        return spool;
    }

    private static boolean exists(String documentKey, StoredDocuments documents) {
        try {
            documents.form().rootKey(documentKey);
        } catch (SetupException notOfItsType) {
            return false;
        }
        return !documents.existing(List.of(documentKey)).isEmpty();
    }

    /** A stream that a fault cuts short lacks its end tag, and so is not taken for the whole. */
    private final class Output {
        private final @Nullable Folder folder;
        private final OutputStream stream = new BufferedOutputStream(terminal.bytesOut());
        private final boolean wrapped = out == null && keys.size() != 1;

        Output() throws IOException {
            folder = out == null ? null : new Folder(out);
            if (wrapped) {
                print(DECLARATION + "<documents>\n");
            }
        }

        void write(Assembler.Assembled document) {
            String text = (wrapped ? "" : DECLARATION) + document.xml() + "\n";
            if (folder == null) {
                print(text);
            } else {
                folder.write(document.key(), text.getBytes(UTF_8));
            }
        }

        void finish() throws IOException {
            print(wrapped ? "</documents>\n" : "");
            stream.flush();
        }

        private void print(String text) {
            try {
                stream.write(text.getBytes(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
