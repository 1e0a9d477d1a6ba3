package dev.xshred.pipeline.split;

import dev.xshred.pipeline.PipelineException;
import java.util.List;

/**
 * How a file or a column's value is cut into documents.
 *
 * @param carries the values that each record gets from outside it
 */
public record Splitting(RecordPath records, List<Carry> carries) {
    /** @param carries each as {@code NAME=PATH} */
    public static Splitting parse(String records, List<String> carries) {
        List<Carry> parsed =
                carries.stream().map(carry -> Carry.parse(carry, records)).toList();
        if (parsed.stream().map(Carry::name).distinct().count() < parsed.size()) {
            throw new PipelineException("two --carry options have the same name. Join their paths with |.");
        }
        return new Splitting(RecordPath.parse(records), parsed);
    }

    public List<String> carriedNames() {
        return carries.stream().map(Carry::name).toList();
    }
}
