package dev.xshred.engine.contract;

import org.jspecify.annotations.Nullable;

/** Where a contract says that its documents usually lie and its tables go. A setting or a flag wins over each. */
public record SourceHints(
        @Nullable String schema,
        @Nullable String table,
        @Nullable String keyColumn,
        @Nullable String xmlColumn,
        @Nullable String listedIn,
        @Nullable String targetSchema) {
    /** With its schema, as the source's setting takes it. */
    public @Nullable String qualifiedTable() {
        return table == null || schema == null ? table : schema + "." + table;
    }
}
