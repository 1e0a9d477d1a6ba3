/**
 * A client of Kafka Connect's REST API, with logins and TLS, that retries during a rebalance. It knows nothing of
 * xshred's own connectors. Start at {@link ConnectClient}.
 */
package dev.xshred.pipeline.connect;
