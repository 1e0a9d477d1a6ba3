/** What the Python extractor has left in a database. */
package dev.xshred.database.extractor;
