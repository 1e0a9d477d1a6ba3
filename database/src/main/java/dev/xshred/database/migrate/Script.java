package dev.xshred.database.migrate;

import java.util.List;

/**
 * The statements of one transaction.
 *
 * @param title what it does, in the imperative
 * @param locks who has to wait for it, in words
 */
public record Script(String title, String locks, List<String> sql) {}
