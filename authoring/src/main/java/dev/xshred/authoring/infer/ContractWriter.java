package dev.xshred.authoring.infer;

import dev.xshred.authoring.infer.Draft.Field;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Names drafted tables and columns, gives them keys, and writes them as a contract's {@code tables}. */
final class ContractWriter {
    /** With the positions of the widest key, this stays within the 900 bytes of a SQL Server index. */
    private static final int LONGEST_KEY = 400;

    private final String name;
    private final List<Draft> drafts;
    private final Map<Draft, String> names = new HashMap<>();
    private final Map<Draft, List<String>> keys = new HashMap<>();

    /** @param name what every table's name starts with */
    ContractWriter(String name, List<Draft> drafts) {
        this.name = name;
        this.drafts = drafts;
    }

    /** @param keyPaths that could be the document's key, best first */
    ObjectNode tables(List<String> keyPaths) {
        nameTables();
        ObjectNode tables = JsonNodeFactory.instance.objectNode();
        for (Draft draft : drafts) {
            write(draft, tables.putObject(names.get(draft)), keyPaths);
        }
        return tables;
    }

    /** Each table is named after as few of its last steps as set it apart. The shallowest choose first. */
    private void nameTables() {
        Map<List<String>, Integer> endings = new HashMap<>();
        drafts.forEach(draft -> endings(draft).forEach(ending -> endings.merge(ending, 1, Integer::sum)));
        FreeNames free = new FreeNames(List.of());
        for (Draft draft : drafts.stream()
                .sorted(Comparator.comparingInt(each -> each.steps.size()))
                .toList()) {
            List<String> ending = endings(draft).stream()
                    .filter(steps -> endings.getOrDefault(steps, 0) == 1)
                    .findFirst()
                    .orElse(draft.steps);
            List<String> steps = Stream.concat(Stream.of(name), ending.stream()).toList();
            names.put(draft, free.take(List.of(steps, Words.plus(steps, draft.parent == null ? "document" : "row"))));
        }
    }

    private static List<List<String>> endings(Draft draft) {
        int size = draft.steps.size();
        return IntStream.rangeClosed(1, size)
                .mapToObj(length -> draft.steps.subList(size - length, size))
                .toList();
    }

    private void write(Draft draft, ObjectNode table, List<String> keyPaths) {
        List<String> key = new ArrayList<>(keys.getOrDefault(draft.parent, List.of()));
        FreeNames free = new FreeNames(key);
        String element = draft.steps.isEmpty() ? name : draft.steps.get(draft.steps.size() - 1);
        ObjectNode columns = table.objectNode();
        if (draft.parent != null) {
            table.put("parent", names.get(draft.parent));
        }
        if (draft.rows != null) {
            table.put("rows", draft.rows);
        }
        if (draft.parent == null) {
            key.add(documentKey(draft, keyPaths, free, columns));
        } else if (draft.numbered) {
            String position = free.take(List.of(List.of(element, "seq")));
            columns.putObject(position).put("from", "position()").put("type", "int");
            key.add(position);
            if (!draft.loops.isEmpty()) {
                table.putObject("recursive")
                        .put("rows", String.join(" | ", draft.loops))
                        .putObject("link")
                        .put(position, free.take(List.of(List.of("parent", position))));
            }
        }
        keys.put(draft, key);
        key.forEach(table.putArray("key")::add);
        addFields(draft, element, free, columns);
        table.set("columns", columns);
    }

    private String documentKey(Draft root, List<String> keyPaths, FreeNames free, ObjectNode columns) {
        Field natural = keyPaths.stream()
                .flatMap(path ->
                        root.fields.stream().filter(field -> field.from().equals(path)))
                .filter(field -> canBeKey(field.typing()))
                .findFirst()
                .orElse(null);
        Field field = natural != null
                ? natural
                : new Field(List.of("source_key"), "", "$key", Typing.of(ColumnType.text(LONGEST_KEY)));
        root.fields.remove(field);
        // Every table inherits it, so a bare "id" would not say whose it is.
        String last = field.steps().get(field.steps().size() - 1);
        String column = free.take(List.of(Words.of(last).size() == 1 ? List.of(name, last) : List.of(last)));
        field.typing().writeTo(columns.putObject(column).put("from", field.from()));
        return column;
    }

    private static boolean canBeKey(Typing typing) {
        ColumnType type = typing.type();
        return typing.isText()
                ? type.precision() > 0 && type.precision() <= LONGEST_KEY && typing.blanks() == Typing.Blanks.TRIM
                : type.kind() == Kind.BIGINT || type.kind() == Kind.UUID;
    }

    /** Short paths choose their names first, and an element before the attribute that is named like it. */
    private static void addFields(Draft draft, String element, FreeNames free, ObjectNode columns) {
        Map<Field, String> named = new HashMap<>();
        draft.fields.stream()
                .sorted(Comparator.<Field>comparingInt(field -> field.steps().size())
                        .thenComparing(field -> field.distinction().equals("attr")))
                .forEach(field -> {
                    List<String> distinct = Words.plus(field.steps(), field.distinction());
                    List<String> owned = Stream.concat(Stream.of(element), field.steps().stream())
                            .toList();
                    boolean reserved = FreeNames.isReserved(Words.name(field.steps(), Words.MOST_BYTES));
                    named.put(field, free.take(List.of(reserved ? owned : field.steps(), distinct)));
                });
        draft.fields.forEach(field ->
                field.typing().writeTo(columns.putObject(named.get(field)).put("from", field.from())));
    }
}
