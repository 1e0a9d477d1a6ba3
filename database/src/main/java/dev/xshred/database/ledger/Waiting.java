package dev.xshred.database.ledger;

import java.util.Map;

/**
 * What keeps a document that is rejected as {@code key_taken} from being written.
 *
 * @param document its own
 * @param blockers the key of each document of that root table which has one of its keys, with the {@link Entry.Applied#revision} that its owner had
 * @param tried whether it has since been run together with those of them that wait too
 */
public record Waiting(DocumentId document, Map<String, Long> blockers, boolean tried) {}
