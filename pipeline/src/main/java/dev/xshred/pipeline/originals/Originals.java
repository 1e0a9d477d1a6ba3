package dev.xshred.pipeline.originals;

import dev.xshred.database.ledger.Sought;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.stored.Spool;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.TableInputs;
import dev.xshred.pipeline.load.LoadPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Where the XML of a pipeline's documents can be found again.
 *
 * @param topic null without brokers to ask
 * @param source null if there is neither a table nor files
 */
public record Originals(@Nullable TopicReader topic, LoadPlan.@Nullable From source) implements AutoCloseable {
    /**
     * For more keys than this and than a tenth of the documents, reading the whole source is quicker than asking for
     * keys.
     */
    private static final int MOST_ASKED_FOR = 2_000;

    /** @param isWhole whether it gives all documents, and not only those that were sought */
    public record Reading(Inputs inputs, boolean isWhole) {}

    /** One place to look. */
    public interface Store {
        /**
         * @param sought each line as {@link Sought#spell} gives it
         * @param all about how many documents the pipeline has
         */
        Reading open(Spool sought, long all);
    }

    /**
     * The topic comes first, which spares the source.
     *
     * @param former the contract that the documents were loaded under
     */
    public List<Store> stores(PipelineTarget target, ContractSet former) {
        Function<Sought.Place, Optional<Document>> records = records(target.requiredContract(), former);
        List<Store> stores = new ArrayList<>();
        if (topic != null) {
            stores.add((sought, all) -> new Reading(new SoughtRecords(sought, records), false));
        }
        if (source instanceof LoadPlan.FromFiles files) {
            stores.add(
                    (sought, all) -> new Reading(files.files().open(target.limits(), target.requiredContract()), true));
        } else if (source instanceof LoadPlan.FromTable table) {
            SourceSpec spec = table.spec().withSourceColumns(sourceColumns(target.requiredContract(), former));
            stores.add((sought, all) ->
                    (sought.size() > MOST_ASKED_FOR && sought.size() > all / 10) || hasShortenedKey(sought)
                            ? new Reading(new TableInputs(table.connection(), spec, target.patience()), true)
                            : new Reading(new SoughtRows(sought, table.connection(), spec), false));
        }
        return stores;
    }

    /** Gives the document of a record, if the topic has that with all the columns that the contract reads. */
    public Function<Sought.Place, Optional<Document>> records(ContractSet contract, ContractSet former) {
        if (topic == null) {
            return place -> Optional.empty();
        }
        Set<String> needed = contract.sourceColumns();
        return topic.documents(contract, sourceColumns(contract, former))
                .andThen(found ->
                        found.filter(document -> document.source().keySet().containsAll(needed)));
    }

    /** Names the places that were searched, for a message. */
    public String places() {
        List<String> places = new ArrayList<>(topic == null ? List.of() : List.of("the topic"));
        places.addAll(
                source == null
                        ? List.of()
                        : List.of(source instanceof LoadPlan.FromFiles ? "the files" : "the source"));
        return places.isEmpty()
                ? "the ledger, and no source, files or brokers were given"
                : String.join(" or ", places);
    }

    private static Set<String> sourceColumns(ContractSet contract, ContractSet former) {
        Set<String> columns = new TreeSet<>(contract.sourceColumns());
        columns.addAll(former.sourceColumns());
        return columns;
    }

    private static boolean hasShortenedKey(Spool sought) {
        return StreamSupport.stream(sought.spliterator(), false)
                .anyMatch(line -> StoredText.isShortened(Sought.parse(line).sourceKey()));
    }

    @Override
    public void close() {
        if (topic != null) {
            topic.close();
        }
    }
}
