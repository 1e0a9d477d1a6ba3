package dev.xshred.database.ledger;

import org.jspecify.annotations.Nullable;

/** One cause of rejections, and how many documents it has rejected. */
public record Reason(
        String code, @Nullable String table, @Nullable String column, long documents) {}
