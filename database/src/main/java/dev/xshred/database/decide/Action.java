package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.engine.finding.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a version would do to the tables, if it is the one that reaches them. */
sealed interface Action {
    Version version();

    /** An action that makes its source row the owner of a document, and so needs keys. */
    sealed interface Owning extends Action {
        /** With its key as the root table spells it now. */
        DocumentId document();

        /** The root's first. */
        List<FreeKey> keys();
    }

    record Write(Version version, DocumentId document, Content.Rows rows) implements Owning {
        @Override
        public List<FreeKey> keys() {
            return rows.keys();
        }
    }

    /**
     * Records existing rows in the ledger as the document's, and leaves them as they are.
     *
     * @param difference null if they equal the document's
     */
    record Adopt(
            Version version,
            DocumentId document,
            FreeKey root,
            @Nullable Finding difference) implements Owning {
        @Override
        public List<FreeKey> keys() {
            return List.of(root);
        }
    }

    /** The tables hold it already. */
    record Confirm(Version version) implements Action {}

    record Remove(Version version) implements Action {}
}
