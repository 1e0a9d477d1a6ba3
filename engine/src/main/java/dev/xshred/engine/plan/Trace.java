package dev.xshred.engine.plan;

import dev.xshred.engine.contract.RowTemplate;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.expr.RowScope;
import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.List;

/** Where the rows of one document came from, for a tool that explains a contract. Shredding keeps none. */
public final class Trace {
    /** @param scope evaluates the template's paths and expressions again, as they were for this row */
    public record Attempt(TableMapping table, RowTemplate template, Node node, RowScope scope) {}

    private final List<Attempt> tried = new ArrayList<>();
    private final List<Attempt> kept = new ArrayList<>();

    /** Every row that was filled, whether or not it stayed. */
    public List<Attempt> tried() {
        return tried;
    }

    /** The rows that stayed. In a rejected document, those that would have. */
    public List<Attempt> kept() {
        return kept;
    }
}
