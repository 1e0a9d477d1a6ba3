package dev.xshred.database.migrate;

import java.util.List;

/**
 * The statements of one transaction.
 *
 * @param title what it does, as an order
 * @param locks who has to wait for it, in words
 */
public record Script(String title, String locks, List<String> sql) {}
