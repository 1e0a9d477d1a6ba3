package dev.xshred.engine.contract;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.layout.Layout;
import java.util.List;
import java.util.Set;

/** The contracts of one pipeline. The first whose {@code root} and {@code when} hold takes a document. */
public sealed interface ContractSet permits Contract, ContractList {
    /** @throws ContractException if two of them describe one table in ways that do not agree */
    static ContractSet of(List<Contract> members) {
        return members.size() == 1 ? members.get(0) : new ContractList(members, LayoutUnion.of(members));
    }

    /** Never empty. */
    List<Contract> members();

    /** The default name of the pipeline. */
    String name();

    /** Every table, once. */
    Layout layout();

    SourceHints source();

    /** Whether a missing column is added to a table that exists, unless a setting says otherwise. */
    boolean autoEvolve();

    /** In the native format, with every file that it uses inside it. */
    String selfContainedJson();

    /** Changes when anything that decides the rows does. */
    String fingerprint();

    /**
     * As {@link Limits#heapBytes(int)}, with what a stylesheet and an XSD add. For the worst document, the length is
     * {@link Limits#documentBytes}.
     */
    long heapBytes(Limits limits, int length);

    /** Every {@code $source.NAME} that is read. */
    default Set<String> sourceColumns() {
        return ContractReads.of(members()).sourceColumns();
    }
}
