package dev.xshred.engine.contract;

import org.jspecify.annotations.Nullable;

/** The contract's defaults for the source table and the target schema. A setting or a flag overrides each. */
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
