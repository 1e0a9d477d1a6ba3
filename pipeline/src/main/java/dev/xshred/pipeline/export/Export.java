package dev.xshred.pipeline.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.authoring.reverse.Assembler;
import dev.xshred.authoring.reverse.Assemblers;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.dialect.DocumentKeys;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.stored.DocumentScan;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.output.DocumentFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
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
        ContractSet contract = target.requiredContract();
        Assemblers assembler = new Assemblers(contract, target.limits());
        ExportTally tally = new ExportTally(assembler.irreversible());
        try (Transactions transactions = new Transactions(target.connection(), target.patience())) {
            StoredDocuments documents = new StoredDocuments(transactions, target.settings(), Mapping.of(contract));
            StoredLedger ledger = new StoredLedger(transactions, target.settings());
            List<DocumentId> named = keys.stream()
                    .distinct()
                    .flatMap(key -> named(key, documents, ledger).stream())
                    .toList();
            Output output = new Output(folder, stream, folder == null && named.size() != 1);
            for (TargetTable root : documents.policy().tables().roots()) {
                try (Spool wanted = keys.isEmpty() ? documents.documentKeys(root) : new Spool()) {
                    named.stream()
                            .filter(document -> document.rootTable()
                                    .equals(documents.policy().idOf(root)))
                            .forEach(document -> wanted.add(document.key()));
                    Assembly assembly = new Assembly(assembler, root.name(), document -> {
                        output.write(document);
                        tally.add(document);
                    });
                    new DocumentScan(documents, ledger, root).read(wanted.iterator(), found -> {
                        Entry owner = found.owner();
                        if (owner != null && !owner.pipeline().equals(ledger.pipeline())) {
                            tally.leaveOut(new ExportTally.Omission(owner.pipeline()));
                        } else if (owner != null && owner.seen().status().yieldsKeys() && !deleted && keys.isEmpty()) {
                            tally.leaveOut(ExportTally.Omission.DELETED);
                        } else {
                            assembly.add(found);
                        }
                    });
                    assembly.flush();
                }
            }
            output.finish();
        }
        return tally;
    }

    /** Several root tables may have one document key. */
    private List<DocumentId> named(String key, StoredDocuments documents, StoredLedger ledger) {
        Policy policy = documents.policy();
        Entry entry = byDocument
                ? null
                : ledger.entries(List.of(StoredText.asKey(key))).get(StoredText.asKey(key));
        Stream<DocumentId> candidates = byDocument
                ? policy.tables().roots().stream().map(root -> policy.document(root.index(), key))
                : Stream.ofNullable(policy.ownedBy(entry));
        List<DocumentId> found = candidates
                .filter(document -> exists(document.key(), policy.rootOf(document), documents))
                .toList();
        if (found.isEmpty()) {
            throw new PipelineException("the tables have no rows of " + key + "."
                    + (byDocument || entry != null ? "" : " For a key of the root table, add --document-key."));
        }
        return found;
    }

    private static boolean exists(String key, TargetTable root, StoredDocuments documents) {
        return DocumentKeys.parseIfPossible(key, root).isPresent()
                && !documents.existing(root, List.of(key)).isEmpty();
    }

    /** A stream that a fault cuts short lacks its end tag, and so is not taken for the whole. */
    private static final class Output {
        private final @Nullable DocumentFolder folder;
        private final OutputStream stream;
        private final boolean wrapped;

        Output(@Nullable Path out, OutputStream otherwise, boolean wrapped) throws IOException {
            stream = new BufferedOutputStream(otherwise);
            this.wrapped = wrapped;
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
