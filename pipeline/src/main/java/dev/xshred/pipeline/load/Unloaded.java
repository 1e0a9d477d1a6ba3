package dev.xshred.pipeline.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.load.Loader;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.TableInputs;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The source rows that are still to be loaded. A row's key is known without shredding it, so a resumed run quickly
 * skips what the ledger has. The limit counts only what is new to the ledger, so that runs with a limit work their way
 * through a table.
 */
final class Unloaded implements Inputs {
    private final TableInputs rows;
    private final LoadPlan plan;
    private final LoadCounts counts;
    private final long limit;
    private final Loader loader;
    private final Mapping mapping;
    private final AtomicLong taken = new AtomicLong();

    /** Those that do not count towards the limit. */
    private final AtomicLong known = new AtomicLong();

    private final StoredLedger ledger;
    private volatile boolean stoppedAtLimit;
    /** Null until the first page. Whether the pipeline had no ledger entry then, so that there is nothing to skip. */
    private @Nullable Boolean isFirstRun;

    private Iterator<Input> page = Collections.emptyIterator();
    private Map<String, Entry> entries = Map.of();

    /**
     * The loader must start before a row is read, since ledger entries are valid only once it has checked that their
     * tables still exist.
     */
    Unloaded(LoadPlan.FromTable table, LoadPlan plan, LoadCounts counts, Loader loader) {
        SourceSpec.Selection wanted = table.spec().selection();
        SourceSpec unlimited = table.spec()
                .with(new SourceSpec.Selection(
                        wanted.keyFrom(), wanted.keyTo(), Long.MAX_VALUE, wanted.share(), wanted.shares()));
        this.rows = new TableInputs(table.connection(), unlimited, plan.target().patience());
        this.plan = plan;
        this.counts = counts;
        this.limit = wanted.limit();
        TargetSettings settings = plan.target().settings();
        this.ledger =
                StoredLedger.open(plan.target().connection(), TargetPlan.ledgerSchemaOf(settings), settings.pipeline());
        this.loader = loader;
        this.mapping = Mapping.of(plan.contract());
    }

    /** Whether rows were left that are still to be loaded. */
    boolean stoppedAtLimit() {
        return stoppedAtLimit;
    }

    @Override
    public @Nullable Input next() {
        while (!stoppedAtLimit && (page.hasNext() || turnPage())) {
            Input row = page.next();
            Entry entry = entries.get(StoredText.asKey(row.key()));
            String hash = entry == null
                    ? null
                    : mapping.contentHash(row.document().xml(), row.document().source());
            known.addAndGet(loader.policy().hasSeen(entry, hash) ? 1 : 0);
            if (loader.policy().holds(entry, hash)) {
                counts.skip();
            } else if (loader.policy().hasSeen(entry, hash) || taken.incrementAndGet() <= limit) {
                return row;
            } else {
                stoppedAtLimit = true;
            }
        }
        return null;
    }

    private boolean turnPage() {
        List<Input> read = rows.nextPage();
        page = read.iterator();
        entries = plan.work().reloads() || read.isEmpty() ? Map.of() : entriesOf(read);
        return page.hasNext();
    }

    /** If the ledger cannot be read, the rows go on to the loader, which skips by the same rule and handles errors. */
    private Map<String, Entry> entriesOf(List<Input> read) {
        try {
            isFirstRun = isFirstRun != null ? isFirstRun : ledger.ask(true, (entries, search) -> !search.hasEntries());
            return isFirstRun
                    ? Map.of()
                    : ledger.entries(read.stream()
                            .map(row -> StoredText.asKey(row.key()))
                            .toList());
        } catch (SetupException e) {
            LoggerFactory.getLogger(Unloaded.class).info("Cannot read the ledger ahead: {}", e.getMessage());
            return Map.of();
        }
    }

    @Override
    public OptionalDouble progress(long done) {
        OptionalDouble ofTable = rows.progress(done);
        return limit == Long.MAX_VALUE
                ? ofTable
                : OptionalDouble.of(Math.max(ofTable.orElse(0), Math.min(1, (double) (done - known.get()) / limit)));
    }

    @Override
    public void close() {
        ledger.close();
        rows.close();
    }
}
