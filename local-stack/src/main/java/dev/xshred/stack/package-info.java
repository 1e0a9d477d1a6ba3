/**
 * A PostgreSQL, a Kafka broker and Connect workers as child processes on loopback ports, for the demo, the tests and
 * the benchmark. They and their files are gone when this JVM ends, however it ends. It uses no other part of xshred,
 * and hands out only addresses. Start at {@link LocalStack}.
 */
package dev.xshred.stack;
