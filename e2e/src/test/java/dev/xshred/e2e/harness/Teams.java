package dev.xshred.e2e.harness;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Documents in which every row names its document's revision, so that a mixture of two versions shows. A player's key
 * is its own, so it can move to another team.
 */
public final class Teams {
    /** Every document holds this, and no log may. */
    public static final String SECRET = "Confidential";

    public static final Contract CONTRACT = Contracts.load("""
            {
              "xshred": 1,
              "root": "/team",
              "tables": {
                "team": {
                  "key": ["team_id"],
                  "columns": {
                    "team_id":  { "from": "@id", "type": "bigint" },
                    "revision": { "from": "@revision", "type": "int" },
                    "name":     { "from": "name", "type": "text(40)" },
                    "budget":   { "from": "budget", "type": "decimal(28,10)" },
                    "players":  { "expr": "COUNT({player})", "type": "int" },
                    "goals":    { "expr": "COUNT({player/goal})", "type": "int" }
                  }
                },
                "player": {
                  "parent": "team",
                  "rows": "player",
                  "key": ["player_id"],
                  "columns": {
                    "player_id": { "from": "@id", "type": "bigint" },
                    "revision":  { "from": "/team/@revision", "type": "int" }
                  }
                },
                "goal": {
                  "parent": "player",
                  "rows": "goal",
                  "key": ["player_id", "minute"],
                  "columns": {
                    "minute":   { "from": "@minute", "type": "int" },
                    "revision": { "from": "/team/@revision", "type": "int" }
                  }
                }
              }
            }
            """);

    private Teams() {}

    /** Each revision has another choice of the players {@code 10 * id} to {@code 10 * id + 4}, and always the first. */
    public static String document(long id, int revision) {
        return withLoans(id, revision, List.of());
    }

    /** As {@link #document}, with these players besides. */
    public static String withLoans(long id, int revision, List<Long> loaned) {
        var random = new SplittableRandom(id * 1_000_003 + revision);
        return withPlayers(
                id,
                revision,
                LongStream.concat(
                                LongStream.range(0, 5)
                                        .filter(number -> number == 0 || random.nextBoolean())
                                        .map(number -> 10 * id + number),
                                loaned.stream().mapToLong(Long::longValue))
                        .toArray());
    }

    public static String withPlayers(long id, int revision, long... players) {
        // No double holds the budget.
        var xml = new StringBuilder("<team id='" + id + "' revision='" + revision + "'><name>" + SECRET + " " + id
                + " ø</name><budget>123456789012345678.0123456789</budget>");
        for (long player : players) {
            xml.append("<player id='" + player + "'><goal minute='1'/>");
            xml.append("<goal minute='" + (2 + (player + revision) % 3) + "'/></player>");
        }
        return xml.append("</team>").toString();
    }

    /** The contract rejects its name as too long. */
    public static String flawed(long id, int revision) {
        return document(id, revision).replace(SECRET, SECRET.repeat(4));
    }

    /** A document of at least this many bytes, in elements that the contract skips and that hardly compress. */
    public static String padded(long id, int revision, int bytes) {
        var random = new SplittableRandom(id);
        var xml = new StringBuilder(bytes + 1_000).append(document(id, revision).replace("</team>", ""));
        while (xml.length() < bytes) {
            xml.append("<note>").append(HexFormat.of().toHexDigits(random.nextLong()));
            xml.append(HexFormat.of().toHexDigits(random.nextLong())).append("</note>");
        }
        return xml.append("</team>").toString();
    }

    /** The contract with one more text column in the root table. */
    public static Contract withColumn(String name, String path) {
        JsonNode contract = JsonMapper.shared().readTree(CONTRACT.json());
        ((ObjectNode) contract.at("/tables/team/columns"))
                .putObject(name)
                .put("from", path)
                .put("type", "text");
        return Contracts.load(contract.toString());
    }
}
