package dev.xshred.pipeline.produce;

import dev.xshred.authoring.SeenKeys;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.Finding;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.InputKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses the records' keys, so that the sink stores the rows that {@code load} would. */
final class KeyChooser {
    record Keyed(String key, Input input) {}

    /** Null where {@code $key} is read: at the sink that is the record's key, which must then be the file's. */
    private final @Nullable Shredder shredder;

    private final SeenKeys seen = new SeenKeys();

    KeyChooser(@Nullable ContractSet contract, Limits limits) {
        this.shredder = contract == null || ContractReads.of(contract.members()).readsKey()
                ? null
                : new Shredder(contract, limits);
    }

    /** Thread-safe. */
    Keyed of(Input input) {
        if (shredder == null || input.kind() != InputKind.FILE) {
            return new Keyed(input.key(), input);
        }
        Optional<String> key = input.refusal() == null ? shredder.keyOf(input.document()) : Optional.empty();
        return new Keyed(key.orElse(input.name()), input);
    }

    /** Call in input order. A second file under one key would replace the first, in the tables and in the topic. */
    Keyed unlessRepeated(Keyed document) {
        Input input = document.input();
        Finding repeated = input.kind() == InputKind.FILE ? seen.claim(document.key()) : null;
        if (repeated == null) {
            return document;
        }
        return new Keyed(
                input.name() + (input.name().equals(document.key()) ? " (again)" : ""), input.refused(repeated));
    }
}
