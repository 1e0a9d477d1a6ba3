package dev.xshred.engine.reading;

import dev.xshred.engine.contract.Check;
import dev.xshred.engine.contract.Choice;
import dev.xshred.engine.contract.Recursion;
import dev.xshred.engine.contract.RowTemplate;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Sharing;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.ChoiceName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one table, once its parent has been read. */
final class TableReader {
    private static final Pattern CHOICE_NAME = Pattern.compile("(?!key$|source$)[\\p{L}_][\\p{L}\\p{N}_]*");

    /** @param names in scope within the table's rows, and so for its children */
    record Result(TableMapping mapping, Names names) {}

    private final JsonEntry contract;
    private final JsonEntry table;
    private final String name;
    private final @Nullable Table parent;
    private final @Nullable Sharing sharing;
    private final Problems problems;

    TableReader(JsonEntry contract, String name, @Nullable Table parent, Problems problems) {
        this.contract = contract;
        JsonEntry shared = contract.get("shared").get(name);
        this.table = shared.or(contract.get("tables").get(name));
        this.sharing = shared.isPresent()
                ? new Sharing(
                        table.get("on_missing").option(List.of(Sharing.OnMissing.values())),
                        table.get("on_change").option(List.of(Sharing.OnChange.values())),
                        Map.of())
                : null;
        this.name = name;
        this.parent = parent;
        this.problems = problems;
    }

    Result read(Names outer) {
        checkRootKeys();
        List<Choice> choices = new ArrayList<>();
        Names names = outer;
        for (Map.Entry<String, JsonEntry> entry : ownAndContracts("choices")) {
            if (!CHOICE_NAME.matcher(entry.getKey()).matches()) {
                throw entry.getValue().wrong("name a choice with letters, digits and _, and not key or source");
            }
            ChoiceName choice = new ChoiceName(entry.getKey(), name, choices.size());
            choices.add(new Choice(choice, SelectorReader.read(entry.getValue(), names, problems)));
            names = names.with(choice);
        }
        TableShape shape = new TableShape(name, table, parent, sharing);
        List<RowTemplate> templates =
                new TemplateReader(contract, table, shape.inheritedNames(), problems).read(outer, names);
        Recursion recursion = recursion(outer, templates);
        Table layout = shape.with(templates);
        TableMapping mapping = new TableMapping(
                layout,
                List.copyOf(choices),
                templates,
                recursion,
                table.get("skip_empty").isTrue(),
                table.get("on_duplicate").option(List.of(TableMapping.OnDuplicate.values())),
                checks(layout, names));
        return new Result(mapping, names);
    }

    private void checkRootKeys() {
        for (String key : Vocabulary.CHILD_TABLE) {
            if (parent == null
                    && sharing == null
                    && !Vocabulary.ROOT_TABLE.contains(key)
                    && table.get(key).isPresent()) {
                throw table.get(key)
                        .wrong("the table without a \"parent\" has one row a document, from the contract's \"root\"");
            }
        }
    }

    /** The contract's own choices and checks are those of its root table. */
    private List<Map.Entry<String, JsonEntry>> ownAndContracts(String key) {
        List<Map.Entry<String, JsonEntry>> entries = new ArrayList<>();
        if (parent == null && sharing == null) {
            entries.addAll(contract.get(key).members().entrySet());
        }
        entries.addAll(table.get(key).members().entrySet());
        return entries;
    }

    private @Nullable Recursion recursion(Names outer, List<RowTemplate> templates) {
        JsonEntry recursive = table.get("recursive");
        if (!recursive.isPresent()) {
            return null;
        }
        recursive.withKeys(Vocabulary.RECURSIVE, problems);
        if (templates.size() > 1 || table.get("on_duplicate").isPresent()) {
            throw recursive.wrong("a recursive table has one template, and no \"on_duplicate\"");
        }
        JsonEntry rows = recursive.get("rows").or(table.get("rows")).or(recursive.get("rows"));
        return new Recursion(SelectorReader.read(rows, outer, problems));
    }

    private List<Check> checks(Table layout, Names names) {
        List<String> columns = layout.columns().stream().map(Column::name).toList();
        List<Check> checks = new ArrayList<>();
        for (Map.Entry<String, JsonEntry> check : ownAndContracts("checks")) {
            problems.attempt(() -> checks.add(new Check(check.getKey(), names.condition(check.getValue(), columns))));
        }
        return List.copyOf(checks);
    }
}
