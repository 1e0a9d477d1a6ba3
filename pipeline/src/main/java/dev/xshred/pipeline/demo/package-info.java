/**
 * The demo's invented documents, its source table, its pipeline and the queries that show the result. It is given the
 * addresses of the servers, and starts none. The tests and the benchmark use the same documents and table.
 */
package dev.xshred.pipeline.demo;
