package dev.xshred.bench;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.stack.Home;
import java.util.List;
import java.util.SplittableRandom;

/** The sink on the example trades, beside the same tables and foreign keys with natural keys in place of the ids. */
final class GeneratedIds {
    private static final int TRADES = 40_000;
    private static final int PARTIES = 4_000;
    private static final List<String> CURRENCIES = List.of("EUR", "GBP", "USD");

    private GeneratedIds() {}

    static void measure(Rig rig, int tasks, int repeats, Comparisons report) throws Exception {
        Contract withIds = Contracts.load(Home.current().contract("trade.json"));
        Contract natural = Contracts.load(withIds.json()
                .replaceAll("\"id\":\"\\w+\",", "")
                .replace("[\"trade_id\",", "[\"uti\",")
                .replace("[\"leg_id\",", "[\"uti\",\"leg_ref\","));
        Documents documents = Documents.made(TRADES, GeneratedIds::trade);
        try (Sink generating = new Sink(rig, withIds, tasks);
                Sink plain = new Sink(rig, natural, tasks)) {
            List<Series> rates = Series.inTurns(
                    repeats,
                    List.of(() -> rate(generating, withIds, documents), () -> rate(plain, natural, documents)));
            report.add(new Comparison(
                    "Trades with generated ids and shared tables",
                    "our own rate under natural keys",
                    "documents/s",
                    rates.get(0),
                    rates.get(1)));
        }
    }

    private static double rate(Sink sink, Contract contract, Documents documents) throws Exception {
        sink.database().emptyWithLedger(contract.layout());
        sink.database().execute("INSERT INTO currency (iso) VALUES ('" + String.join("'), ('", CURRENCIES) + "')");
        return TRADES / sink.load(documents);
    }

    private static String trade(long number) {
        SplittableRandom random = new SplittableRandom(number);
        StringBuilder xml = new StringBuilder("<trade uti=\"T-" + number + "\" date=\"2025-03-05\">");
        for (String role : List.of("party", "broker")) {
            int party = random.nextInt(PARTIES);
            xml.append(
                    "<" + role + " lei=\"EXAMPLE" + (1_000_000_000_000L + party) + "\" name=\"Firm " + party + "\"/>");
        }
        for (String leg : List.of("fixed", "floating")) {
            xml.append("<leg ref=\"" + leg + "\" ccy=\"" + CURRENCIES.get(random.nextInt(CURRENCIES.size()))
                    + "\" notional=\"" + random.nextInt(10_000_000) + "\">");
            for (int year = 2026 + random.nextInt(4); year >= 2026; year--) {
                xml.append("<payment due=\"" + year + "-03-05\">" + random.nextInt(100_000) + ".50</payment>");
            }
            xml.append("</leg>");
        }
        return xml.append("</trade>").toString();
    }
}
