/** Says where the cells of a document came from, and how a contract could read what it leaves unread. */
package dev.xshred.authoring.explain;
