package dev.xshred.pipeline.demo;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.Contracts;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The pipeline from the demo's source table to its target. */
public record DemoPipeline(Path contract, ConnectionSettings source, DemoTarget target, URI worker, String broker) {
    /** Writes it as a user would, and returns the file.
     *
     * @param isTrial whether a real pipeline may come to fill the same tables
     */
    public Path writeInto(Path folder, boolean isTrial) throws IOException {
        Map<String, Object> file = new LinkedHashMap<>();
        file.put("xshred", 1);
        if (isTrial) {
            file.put(
                    "name",
                    TargetSettings.TRIAL_PREFIX + Contracts.load(contract).name());
        }
        file.put("contract", contract.toAbsolutePath().toString());
        // A new name each time, since a target of the user's own remembers how far it has read each topic.
        file.put("topic", "demo-" + System.currentTimeMillis());
        file.put("partitions", 2);
        file.put("source", DemoSource.connectorSettings(source.url()));
        file.put("target", target.sinkSettings());
        file.put("connect.url", worker.toString());
        file.put("bootstrap.servers", broker);
        return Files.write(
                folder.resolve("pipeline.json"),
                JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(file));
    }

    /** The first of the ledger's rejected documents. */
    public static List<Rejections.Rejection> firstRejections(StoredLedger ledger, int most) {
        List<Rejections.Rejection> first = new ArrayList<>();
        new Rejections(ledger).each(new Rejections.Filter(List.of(), null, null), rejection -> {
            if (first.size() < most) {
                first.add(rejection);
            }
        });
        return first;
    }
}
