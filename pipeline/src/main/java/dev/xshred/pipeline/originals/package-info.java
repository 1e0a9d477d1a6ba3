/** Finds the XML of loaded documents again: in the topic, the source or the files. */
package dev.xshred.pipeline.originals;
