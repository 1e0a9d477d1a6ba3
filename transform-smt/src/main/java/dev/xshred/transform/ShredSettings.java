package dev.xshred.transform;

import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigException;

/** The settings of everything that shreds: the contract and the limits. */
public final class ShredSettings {
    public static final String CONTRACT = "contract";
    public static final String MAX_DOCUMENT_BYTES = "max.document.bytes";
    public static final String MAX_DEPTH = "max.depth";
    public static final String MAX_ROWS = "max.rows";
    public static final String MAX_ENTITY_EXPANSIONS = "max.entity.expansions";

    /** Connect checks a transform only against its definition, so this is what refuses a bad contract over REST. */
    public static final ConfigDef.Validator VALID_CONTRACT = ConfigDef.LambdaValidator.with(
            (name, value) -> {
                if (value != null) {
                    load(value.toString());
                }
            },
            () -> "a contract's path, or its JSON");

    private ShredSettings() {}

    /** Adds a required contract, and the limits. */
    public static ConfigDef define(ConfigDef definition) {
        return defineLimits(
                definition.define(
                        CONTRACT,
                        ConfigDef.Type.STRING,
                        ConfigDef.NO_DEFAULT_VALUE,
                        ConfigDef.CompositeValidator.of(new ConfigDef.NonNullValidator(), VALID_CONTRACT),
                        Importance.HIGH,
                        "The mapping contract: the path of a file that every worker has, the JSON itself, or the JSON as `xshred deploy` packs it. Several are paths with commas between, or a JSON list. It is checked when the connector is created."));
    }

    public static ConfigDef defineLimits(ConfigDef definition) {
        Limits limits = Limits.DEFAULT;
        limit(definition, MAX_DOCUMENT_BYTES, limits.documentBytes(), "bytes (for text, in UTF-8)");
        limit(definition, MAX_DEPTH, limits.depth(), "levels of nested elements");
        limit(definition, MAX_ROWS, limits.rows(), "rows in all its tables");
        limit(definition, MAX_ENTITY_EXPANSIONS, limits.entityExpansions(), "references to its own entities");
        return definition;
    }

    private static void limit(ConfigDef definition, String name, int usual, String what) {
        definition.define(
                name,
                ConfigDef.Type.INT,
                usual,
                Range.atLeast(1),
                Importance.LOW,
                "A document with more " + what + " is rejected.");
    }

    public static ContractSet contract(AbstractConfig config) {
        return load(config.getString(CONTRACT));
    }

    public static Limits limits(AbstractConfig config) {
        return new Limits(
                config.getInt(MAX_DOCUMENT_BYTES),
                config.getInt(MAX_DEPTH),
                config.getInt(MAX_ROWS),
                config.getInt(MAX_ENTITY_EXPANSIONS));
    }

    private static ContractSet load(String value) {
        try {
            return ContractSetting.read(value);
        } catch (ContractException e) {
            throw new ConfigException(e.getMessage());
        }
    }
}
