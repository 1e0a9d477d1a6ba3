package dev.xshred.engine.reading;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.contract.SourceHints;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.PathNames;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.value.Lookup;
import dev.xshred.engine.xml.IgnoredPaths;
import dev.xshred.engine.xml.SchemaGate;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks a contract in the native format, and parses its paths and expressions. */
public final class ContractReader {
    public static final int FORMAT = 1;

    public static final String AUTO_EVOLVE = "auto_evolve";
    public static final String IGNORE = "ignore";
    public static final String LISTED_IN = "listed_in";
    private static final String ON_UNREAD = "on_unread";

    /** The former name of a table or a column. */
    public static final String WAS = "was";

    private static final String LEDGER_PREFIX = "xshred_";

    private final JsonEntry contract;
    private final java.nio.file.Path folder;
    private final Problems problems = new Problems();
    private final Map<String, TableReader.Result> tables = new LinkedHashMap<>();

    private ContractReader(JsonNode json, java.nio.file.Path folder) {
        this.contract = new JsonEntry(json, "");
        this.folder = folder;
    }

    /**
     * Throws {@link dev.xshred.engine.contract.ContractException} with every problem that it could find.
     *
     * @param folder where the files that the contract names are looked for
     */
    public static Contract read(JsonNode json, java.nio.file.Path folder) {
        ContractReader reader = new ContractReader(json, folder);
        List<Contract> read = new ArrayList<>();
        reader.problems.attempt(() -> read.add(reader.contract()));
        if (reader.problems.count() > 0) {
            throw reader.problems.all();
        }
        return insideItsDocument(read.get(0));
    }

    private static Contract insideItsDocument(Contract contract) {
        List<String> problems = ContractReads.leaving(contract).stream()
                .map(Path::text)
                .distinct()
                .map(
                        path -> "the path " + path + " leads out of a document whose root is "
                                + contract.root().text()
                                + ", so it never finds anything. For a value from outside a record of --split, give --carry NAME=PATH and read $source.NAME")
                .toList();
        if (!problems.isEmpty()) {
            throw new ContractException(problems);
        }
        return contract;
    }

    private Contract contract() {
        checkFormat();
        contract.withKeys(Vocabulary.CONTRACT, problems);
        Names names = new Names(
                new PathNames(
                        namespaces(),
                        contract.get("attribute_case").option(List.of(PathNames.AttributeCase.values())),
                        Map.of()),
                lookups(),
                Notations.read(contract::get));
        Path root = names.nodes(contract.get("root"));
        if (!root.selectsElements()) {
            throw contract.get("root").wrong("must select an element, as /order does");
        }
        readTables(names);
        readSharedTables(names);
        TableReader.Result first = tables.values().iterator().next();
        List<TableMapping> mappings =
                tables.values().stream().map(TableReader.Result::mapping).toList();
        StylesheetReader stylesheet = StylesheetReader.of(contract, folder);
        JsonNode json = DecodingReader.selfContained(stylesheet.selfContained(), folder);
        XsdReader xsd = XsdReader.of(contract.get("xsd"), folder, problems);
        SchemaGate schema = xsd == null ? null : xsd.gate();
        String written = ContractJson.compact(json);
        return new Contract(
                name(first.mapping().table()),
                root,
                contract.get("when").isPresent() ? first.names().condition(contract.get("when"), List.of()) : null,
                contract.get("require").items().stream()
                        .map(first.names()::nodes)
                        .toList(),
                DecodingReader.read(new JsonEntry(json, "")),
                schema,
                stylesheet.compile(),
                mappings,
                new Layout(mappings.stream().map(TableMapping::table).toList()),
                hints(),
                !contract.get(AUTO_EVOLVE).isPresent()
                        || contract.get(AUTO_EVOLVE).isTrue(),
                new IgnoredPaths(contract.get(IGNORE).items().stream()
                        .map(path -> path.parsed(IgnoredPaths::checked))
                        .toList()),
                contract.get(ON_UNREAD).word("report", "reject").equals("reject"),
                written,
                xsd == null
                        ? written
                        : ContractJson.compact(json.deepCopy().asObject().set("xsd", xsd.selfContained())),
                fingerprint(json, schema));
    }

    /**
     * XSD files contribute only their content, so that embedding them in the contract does not change the fingerprint.
     */
    private static String fingerprint(JsonNode json, @Nullable SchemaGate schema) {
        ObjectNode meaning = json.deepCopy().asObject();
        // These keys do not affect the rows, so changing them must not change the fingerprint.
        meaning.remove(List.of(AUTO_EVOLVE, IGNORE));
        if (meaning.path("source") instanceof ObjectNode source) {
            source.remove(LISTED_IN);
        }
        if (meaning.path(ON_UNREAD).asString("").strip().equalsIgnoreCase("report")) {
            meaning.remove(ON_UNREAD);
        }
        Stream.of("tables", "shared")
                .flatMap(kind -> meaning.path(kind).valueStream())
                .flatMap(table ->
                        Stream.concat(Stream.of(table), table.path("columns").valueStream()))
                .forEach(named -> named.asObject().remove(WAS));
        if (schema != null) {
            schema.contents().forEach(meaning.putArray("xsd")::add);
        }
        return UUID.nameUUIDFromBytes(ContractJson.compact(meaning).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    private void checkFormat() {
        JsonEntry format = contract.get("xshred");
        if (!format.isPresent()) {
            throw contract.wrong("must be a JSON object that starts with \"xshred\": " + FORMAT);
        }
        if (format.json().asInt(0) != FORMAT) {
            throw format.wrong("this release reads format " + FORMAT + ", not " + format.json());
        }
    }

    private String name(Table root) {
        String name = Objects.requireNonNullElse(contract.get("name").textIfPresent(), root.name());
        return Identifiers.checked(name, List.of(), contract.get("name"));
    }

    private Map<String, Set<String>> namespaces() {
        Map<String, Set<String>> namespaces = new LinkedHashMap<>();
        contract.get("namespaces")
                .members()
                .forEach((prefix, uris) -> namespaces.put(prefix, Set.copyOf(uris.texts())));
        return namespaces;
    }

    private Map<String, Lookup> lookups() {
        Map<String, Lookup> lookups = new LinkedHashMap<>();
        contract.get("lookups").members().forEach((name, lookup) -> {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            lookup.members().forEach((code, value) -> entries.put(code, value.scalar()));
            lookups.put(name, new Lookup(name, entries));
        });
        return lookups;
    }

    /** Parents first, and otherwise in the contract's order. A table is skipped if its parent has an error. */
    private void readTables(Names names) {
        Map<String, JsonEntry> waiting = contract.get("tables").members();
        checkFamily(waiting);
        Set<String> failed = new HashSet<>();
        while (!waiting.isEmpty()) {
            String name = waiting.keySet().stream()
                    .filter(table -> !waiting.containsKey(parentOf(table)))
                    .findFirst()
                    .orElseThrow(() -> contract.get("tables")
                            .wrong("the parents of " + waiting.keySet() + " form a circle; a table that nests in"
                                    + " itself says \"recursive\""));
            waiting.remove(name);
            TableReader.Result parent = tables.get(parentOf(name));
            if (!failed.contains(parentOf(name))) {
                problems.attempt(() -> tables.put(
                        name,
                        new TableReader(
                                        contract,
                                        name,
                                        parent == null ? null : parent.mapping().table(),
                                        problems)
                                .read(parent == null ? names : parent.names())));
            }
            if (!tables.containsKey(name)) {
                failed.add(name);
            }
        }
        if (!failed.isEmpty()) {
            throw problems.all();
        }
    }

    private void checkFamily(Map<String, JsonEntry> all) {
        List<String> taken = new ArrayList<>();
        all.forEach((name, table) -> {
            taken.add(checkedName(name, taken, table.withKeys(Vocabulary.CHILD_TABLE, problems)));
            String parent = parentOf(name);
            if (parent != null && !all.containsKey(parent)) {
                throw table.get("parent").wrong("unknown table " + parent + Nearest.hint(parent, all.keySet()));
            }
        });
        contract.get("shared")
                .members()
                .forEach((name, table) ->
                        taken.add(checkedName(name, taken, table.withKeys(Vocabulary.SHARED_TABLE, problems))));
        Set<String> formerNames = new HashSet<>();
        Stream.concat(all.values().stream(), contract.get("shared").members().values().stream())
                .forEach(table -> Identifiers.checkFormer(table, formerNames));
        List<String> roots =
                all.keySet().stream().filter(name -> parentOf(name) == null).toList();
        if (roots.size() != 1) {
            throw contract.get("tables")
                    .wrong("exactly one table must be without a \"parent\""
                            + (roots.isEmpty() ? "" : ", not " + roots));
        }
    }

    private static String checkedName(String name, List<String> taken, JsonEntry table) {
        if (name.toLowerCase(Locale.ROOT).startsWith(LEDGER_PREFIX)) {
            throw table.wrong("names that start with " + LEDGER_PREFIX + " are the ledger's");
        }
        return Identifiers.checked(name, taken, table);
    }

    private void readSharedTables(Names names) {
        List<Table> ofDocuments =
                tables.values().stream().map(read -> read.mapping().table()).toList();
        Map<String, JsonEntry> shared = contract.get("shared").members();
        shared.keySet()
                .forEach(name -> problems.attempt(
                        () -> tables.put(name, new TableReader(contract, name, null, problems).read(names))));
        if (!tables.keySet().containsAll(shared.keySet())) {
            throw problems.all();
        }
        Set<String> reached = new HashSet<>();
        ofDocuments.forEach(table -> followReferences(table, List.of(), reached));
        shared.forEach((name, table) -> {
            if (!reached.contains(name)) {
                problems.add(table.wrong("no column \"refers\" to it"));
            }
        });
    }

    /** @param way the shared tables that have led here */
    private void followReferences(Table table, List<String> way, Set<String> reached) {
        for (Column column : table.columns()) {
            String name = column.refers();
            if (name != null && way.contains(name)) {
                throw contract.get("shared")
                        .wrong(way.subList(way.indexOf(name), way.size())
                                + " refer to each other in a circle, so none can be stored first");
            }
            if (name != null && contract.get("shared").get(name).isPresent() && reached.add(name)) {
                followReferences(
                        Objects.requireNonNull(tables.get(name)).mapping().table(),
                        Stream.concat(way.stream(), Stream.of(name)).toList(),
                        reached);
            }
        }
    }

    private @Nullable String parentOf(String table) {
        return contract.get("tables").get(table).get("parent").textIfPresent();
    }

    private SourceHints hints() {
        JsonEntry source = contract.get("source");
        if (source.isPresent()) {
            source.withKeys(Vocabulary.SOURCE, problems);
        }
        return new SourceHints(
                source.get("schema").textIfPresent(),
                source.get("table").textIfPresent(),
                source.get("key_column").textIfPresent(),
                source.get("xml_column").textIfPresent(),
                source.get(LISTED_IN).textIfPresent(),
                contract.get("target_schema").textIfPresent());
    }
}
