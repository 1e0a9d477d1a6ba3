package dev.xshred.source;

import dev.xshred.database.source.SourceRow;
import java.util.List;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Headers;

/** Turns a source row into records. */
interface Emitter {
    /** A record without its offset. */
    record Message(String topic, SchemaAndValue key, SchemaAndValue value, Headers headers) {}

    /** At least one, and none that the producer would refuse. */
    List<Message> emit(SourceRow row);
}
