package dev.xshred.bench;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.stack.Home;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The sink when a constraint of the target refuses a tenth of the documents, beside its own rate when none is. */
final class Refusals {
    private static final int DOCUMENTS = 20_000;

    private Refusals() {}

    static void measure(Rig rig, int tasks, int repeats, Comparisons report) throws Exception {
        Contract contract = Contracts.load(Home.current().contract("credit-application.json"));
        Documents documents = Documents.examples(CreditApplications.Size.SMALL, DOCUMENTS);
        try (Sink strict = new Sink(rig, contract, tasks);
                Sink clean = new Sink(rig, contract, tasks)) {
            // The last table to be written is the worst place for a refusal.
            strict.database().execute("ALTER TABLE score ADD CHECK (application_id % 10 <> 0)");
            List<Series> rates = Series.inTurns(
                    repeats,
                    List.of(
                            () -> DOCUMENTS / refusing(strict, contract, documents),
                            () -> DOCUMENTS / clean.loadNew(documents)));
            report.add(new Comparison(
                    "A tenth of the documents refused by the database",
                    "our own rate with none refused",
                    "documents/s",
                    rates.get(0),
                    rates.get(1)));
        }
    }

    private static double refusing(Sink sink, Contract contract, Documents documents) throws Exception {
        sink.database().emptyWithLedger(contract.layout());
        double seconds = sink.time(documents, IntUnaryOperator.identity(), () -> true);
        sink.database().requireLoaded(DOCUMENTS - DOCUMENTS / 10);
        return seconds;
    }
}
