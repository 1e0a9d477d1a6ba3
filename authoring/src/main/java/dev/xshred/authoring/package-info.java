/**
 * Helps to write a contract, using only the engine: no database, no Kafka and no command line. Documents are handed in
 * as {@link Sample}s. This package has what its subpackages share.
 */
package dev.xshred.authoring;
