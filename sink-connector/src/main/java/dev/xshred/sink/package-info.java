/** The sink connector, which adapts the loader to Connect. */
package dev.xshred.sink;
