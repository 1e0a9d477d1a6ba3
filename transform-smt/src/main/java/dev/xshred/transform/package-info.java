/**
 * The {@link ShredXml} transform, which replaces a record's XML with a row set, and the formats of the records that the
 * connectors exchange. It knows no JDBC. A bad document becomes a rejected row set and never an exception, which would
 * stop the task.
 */
package dev.xshred.transform;
