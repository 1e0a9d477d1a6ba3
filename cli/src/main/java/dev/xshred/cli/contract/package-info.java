/**
 * The commands for writing a contract and seeing what it does: {@code infer}, {@code import}, {@code check},
 * {@code rows}, {@code plan} and {@code ddl}. None of them changes a database.
 */
package dev.xshred.cli.contract;
