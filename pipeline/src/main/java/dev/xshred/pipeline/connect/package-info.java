/**
 * A client of Kafka Connect's REST API, with logins and TLS, that outlasts a rebalance. It knows nothing of xshred's
 * own connectors. Start at {@link ConnectClient}.
 */
package dev.xshred.pipeline.connect;
