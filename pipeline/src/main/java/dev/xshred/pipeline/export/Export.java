package dev.xshred.pipeline.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.authoring.reverse.Assembler;
import dev.xshred.database.SetupException;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.stored.DocumentScan;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.output.DocumentFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds XML documents from a pipeline's tables.
 *
 * @param keys none for all documents
 * @param byDocument whether the keys are those of the root table, and not source keys
 * @param deleted whether to include the rows that deleted documents have left
 */
public record Export(List<String> keys, boolean byDocument, boolean deleted) {
    private static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

    /** @param folder a new one, for a file a document; without it they go to the stream */
    public ExportTally run(PipelineTarget target, @Nullable Path folder, OutputStream stream) throws IOException {
        Contract contract = target.requiredContract();
        Assembler assembler = new Assembler(contract, target.limits());
        ExportTally tally = new ExportTally(assembler.irreversible());
        try (Transactions transactions = new Transactions(target.connection(), target.patience())) {
            StoredDocuments documents = new StoredDocuments(transactions, target.settings(), Mapping.of(contract));
            StoredLedger ledger = new StoredLedger(transactions, target.settings());
            try (Spool wanted = keys.isEmpty() ? documents.documentKeys() : named(documents, ledger)) {
                Output output = new Output(folder, stream);
                new DocumentScan(documents, ledger).read(wanted.iterator(), found -> {
                    Entry owner = found.owner();
                    if (owner != null && !owner.pipeline().equals(ledger.pipeline())) {
                        tally.leaveOut(new ExportTally.Omission(owner.pipeline()));
                    } else if (owner != null && owner.seen().status().yieldsKeys() && !deleted && keys.isEmpty()) {
                        tally.leaveOut(ExportTally.Omission.DELETED);
                    } else {
                        Assembler.Assembled document = assembler.assemble(
                                found.tables(), owner == null ? found.documentKey() : owner.sourceKey());
                        output.write(document);
                        tally.add(document);
                    }
                });
                output.finish();
            }
        }
        return tally;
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
                        throw new PipelineException("the tables have no rows of " + key + "."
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
            documents.rootKey(documentKey);
        } catch (SetupException notOfItsType) {
            return false;
        }
        return !documents.existing(List.of(documentKey)).isEmpty();
    }

    /** A stream that a fault cuts short lacks its end tag, and so is not taken for the whole. */
    private final class Output {
        private final @Nullable DocumentFolder folder;
        private final OutputStream stream;
        private final boolean wrapped;

        Output(@Nullable Path out, OutputStream otherwise) throws IOException {
            stream = new BufferedOutputStream(otherwise);
            wrapped = out == null && keys.size() != 1;
            folder = out == null ? null : new DocumentFolder(out);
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
