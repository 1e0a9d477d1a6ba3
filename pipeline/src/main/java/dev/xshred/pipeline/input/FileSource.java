package dev.xshred.pipeline.input;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.split.Splitting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source whose documents are identified by the key in their XML: files, or the records in a column's values. */
public sealed interface FileSource permits FileSelection, SplitColumn {
    /** Null if each file is one document. */
    @Nullable
    Splitting splitting();

    /** Whether it can be read a second time. */
    boolean isRepeatable();

    List<String> describe();

    /** @param decoding applies while records are cut. Whole documents come as they are stored */
    Inputs open(Limits limits, Decoding decoding);

    default Inputs open(Limits limits, ContractSet contracts) {
        List<Decoding> decodings =
                contracts.members().stream().map(Contract::decoding).toList();
        if (splitting() != null
                && decodings.stream().map(Decoding::encoding).distinct().count() > 1) {
            throw new PipelineException(
                    "--split reads each file in one encoding, and the contracts name different ones.");
        }
        return open(
                limits,
                decodings.stream()
                        .filter(decoding -> decoding.entities() != null)
                        .findFirst()
                        .orElse(decodings.get(0)));
    }
}
