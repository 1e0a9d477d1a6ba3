package dev.xshred.sink;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.migrate.ContractGate;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.database.schema.Rehearsal;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.transform.ConnectionConfig;
import dev.xshred.transform.ContractSetting;
import dev.xshred.transform.Converters;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** The checks that need several settings, or the database. Each error is attached to the setting that must change. */
final class SinkValidation {
    private static final String DEAD_LETTER_TOPIC = "errors.deadletterqueue.topic.name";

    private final Map<String, String> settings;
    private final Map<String, ConfigValue> values;

    private SinkValidation(Map<String, String> settings) {
        this.settings = settings;
        this.values = new HashMap<>(SinkConfig.definition().validateAll(settings));
    }

    static Config of(Map<String, String> settings) {
        SinkValidation validation = new SinkValidation(settings);
        if (validation.isClean()) {
            try {
                validation.checkTogether(new SinkConfig(settings));
            } catch (ContractException e) {
                validation.failForContract(e);
            }
        }
        return new Config(List.copyOf(validation.values.values()));
    }

    /** A contract that is taken from a transform is reported by the transform's own validation. */
    private void failForContract(ContractException fault) {
        if (TransformChain.contractSettings(settings).isEmpty()) {
            fail(SinkConfig.CONTRACT, fault.getMessage());
        }
    }

    private void checkTogether(SinkConfig config) {
        checkTransforms(config.contract());
        config.limits()
                .flatMap(limits -> HeapCheck.refusal(
                        config.contract(), limits, Runtime.getRuntime().maxMemory()))
                .ifPresent(reason -> fail(SinkConfig.CONTRACT, reason));
        if (!config.hasExpectedContract()) {
            fail(
                    SinkConfig.FINGERPRINT,
                    "the worker's copy of the contract or of its XSD files differs from the deployed one; copy them to every worker");
        }
        checkTolerance(config.toleratesErrors());
        if (!settings.getOrDefault(ConsumerCheck.OVERRIDE, settings.getOrDefault(SinkConfig.WORKER_ISOLATION, ""))
                .strip()
                .equals(ConsumerCheck.COMMITTED)) {
            fail(
                    ConsumerCheck.OVERRIDE,
                    "set " + ConsumerCheck.OVERRIDE + "=" + ConsumerCheck.COMMITTED
                            + ", or the sink would store records that their producer aborted. If the workers allow no override and have that setting themselves, say so with "
                            + SinkConfig.WORKER_ISOLATION + "=" + ConsumerCheck.COMMITTED);
        }
        TargetSettings target;
        try {
            target = config.target();
        } catch (SetupException e) {
            fail(SinkConfig.PIPELINE, e.getMessage());
            return;
        }
        ConnectionSettings connection = config.connection();
        try (TargetConnection database = connection.openTarget()) {
            if (needsMigration(database, target, config.contract())) {
                return;
            }
            TargetPlan plan = TargetPlan.read(config.contract().layout(), target, database);
            List<Mismatch> errors = errorsAmong(plan.mismatches());
            if (errors.isEmpty()) {
                errors = errorsAmong(Rehearsal.of(plan, database).stream().toList());
            }
            errors.forEach(error -> fail(SinkConfig.CONTRACT, error.toString()));
        } catch (SetupException e) {
            fail(ConnectionConfig.URL, e.getMessage());
        } catch (SQLException e) {
            fail(
                    ConnectionConfig.URL,
                    "cannot use " + connection + ": " + connection.dialect().describeSetup(e) + ". "
                            + ConnectionConfig.REMEDY);
        }
    }

    private boolean needsMigration(TargetConnection database, TargetSettings target, ContractSet contract)
            throws SQLException {
        try {
            ContractGate.requireOnlyAdditions(database, target, contract);
            return false;
        } catch (SetupException e) {
            fail(SinkConfig.CONTRACT, e.getMessage());
            return true;
        }
    }

    private static List<Mismatch> errorsAmong(List<Mismatch> found) {
        return found.stream().filter(Mismatch::isError).toList();
    }

    private void checkTolerance(boolean tolerant) {
        if (!tolerant && !settings.getOrDefault(DEAD_LETTER_TOPIC, "").isBlank()) {
            fail(
                    DEAD_LETTER_TOPIC,
                    "Connect fills a dead letter queue only under errors.tolerance=all; set that, or"
                            + " leave the queue out, since the ledger keeps every rejected document");
        }
        for (String converter : List.of(Converters.KEY, Converters.VALUE)) {
            if (tolerant && !Converters.isPlain(settings.get(converter))) {
                fail(
                        SinkConfig.TOLERANCE,
                        "with errors.tolerance=all, a record that the converter cannot read never"
                                + " reaches the ledger; set " + converter + "=" + Converters.BYTES
                                + ", which reads every record");
            }
        }
    }

    /** The ledger records the sink's contract, and blocked documents are run again under it. */
    private void checkTransforms(ContractSet contract) {
        for (String theirs : TransformChain.contractSettings(settings)) {
            if (differs(settings.getOrDefault(theirs, ""), contract)) {
                fail(SinkConfig.CONTRACT, "differs from " + theirs + "; give both the same contract");
            }
        }
    }

    private static boolean differs(String other, ContractSet contract) {
        try {
            return !ContractSetting.read(other).fingerprint().equals(contract.fingerprint());
        } catch (ContractException e) {
            // The transform's own validation reports this.
            return false;
        }
    }

    private boolean isClean() {
        return values.values().stream().allMatch(value -> value.errorMessages().isEmpty());
    }

    private void fail(String key, @Nullable String message) {
        values.computeIfAbsent(key, ConfigValue::new).addErrorMessage(message);
    }
}
