package dev.xshred.pipeline.export;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import dev.xshred.pipeline.output.Output;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * Rebuilds XML documents from a pipeline's tables.
 *
 * @param keys none for all documents
 * @param byDocument whether the keys are those of the root table, and not source keys
 * @param deleted whether to include the rows that deleted documents have left
 */
public record Export(List<String> keys, boolean byDocument, boolean deleted) {
    /** @param refused how many documents the output did not take */
    public record Result(ExportTally tally, long refused) {}

    public Result run(PipelineTarget target, Output.Opener destination) throws IOException {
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
            // The byte order mark keeps the contract's encoding from applying to this UTF-8.
            boolean isMarked = contract.members().stream()
                    .anyMatch(member -> member.decoding().encoding() != null);
            try (Output output = destination.open(
                    (isMarked ? "\uFEFF" : "") + Output.DECLARATION, named.size() == 1 ? null : "documents")) {
                for (TargetTable root : documents.policy().tables().roots()) {
                    Assembly assembly = new Assembly(assembler, root.name(), document -> {
                        Uncheck.run(() ->
                                output.write(document.key(), document.xml().getBytes(UTF_8)));
                        tally.add(document);
                    });
                    scan(root, named, documents, ledger, assembly, tally);
                }
                return new Result(tally, output.finish());
            }
        }
    }

    private void scan(
            TargetTable root,
            List<DocumentId> named,
            StoredDocuments documents,
            StoredLedger ledger,
            Assembly assembly,
            ExportTally tally) {
        try (Spool wanted = keys.isEmpty() ? documents.documentKeys(root) : new Spool()) {
            named.stream()
                    .filter(document ->
                            document.rootTable().equals(documents.policy().idOf(root)))
                    .forEach(document -> wanted.add(document.key()));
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
}
