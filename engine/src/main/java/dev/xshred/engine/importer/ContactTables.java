package dev.xshred.engine.importer;

import dev.xshred.engine.importer.OldMapping.Step;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Makes the tables of contacts, addresses and employments. */
final class ContactTables {
    static final String CONTACTS = "app_contact_base";
    static final String ADDRESSES = "app_contact_address";
    static final String EMPLOYMENTS = "app_contact_employment";

    private static final String SALARY = "monthly_salary";

    /** A row stays only if one of the columns or attributes has a value. */
    private record Part(String rule, List<String> columns, List<String> attributes) {}

    private static final Part ADDRESS = new Part(
            FilterRule.ADDRESS,
            List.of("zip", "city", "street_name", "street_number", "state"),
            List.of("zip_code", "city", "street_name"));
    private static final Part EMPLOYMENT = new Part(
            FilterRule.EMPLOYMENT,
            List.of("business_name", "job_title", "zip", "city"),
            List.of("business_name", "zip_code", "city"));

    private final OldContract old;
    private final Elements elements;
    private final Columns columns;
    private final Notes notes;

    ContactTables(OldContract old, Elements elements, Columns columns, Notes notes) {
        this.old = old;
        this.elements = elements;
        this.columns = columns;
        this.notes = notes;
    }

    /** @param table names the root table as its parent */
    ObjectNode fill(ObjectNode table, String name) {
        if (!name.equals(CONTACTS)) {
            return part(table, name, name.equals(ADDRESSES) ? ADDRESS : EMPLOYMENT);
        }
        table.put("rows", elements.contacts()).set("key", Json.texts(List.of(Elements.CON_ID)));
        chooseCurrentAddress(table, name, "");
        return table.set("columns", withContactKey(name, "."));
    }

    private ObjectNode withContactKey(String name, String contact) {
        return Json.object()
                .set(
                        Elements.CON_ID,
                        Value.at(Elements.attribute(contact, Elements.CON_ID)).column(Types.ofContactKey(old)))
                .setAll(columns.of(old.mappingsOf(name), List.of(OldTables.APP_ID, Elements.CON_ID)));
    }

    private ObjectNode part(ObjectNode table, String name, Part part) {
        FilterRule rule = old.rule(part.rule());
        ObjectNode rows = Json.describe(Json.object(), rule.description());
        ObjectNode own;
        if (old.tables().containsKey(CONTACTS)) {
            table.put("parent", CONTACTS);
            rows.put("from", rule.element());
            own = columns.of(old.mappingsOf(name), List.of(Elements.CON_ID));
        } else {
            notes.mended(name, "gets " + OldTables.APP_ID + " too, since no mapping fills " + CONTACTS);
            rows.put("from", elements.contacts() + "/" + rule.element());
            own = withContactKey(name, "..");
        }
        if (!rule.required().isEmpty()) {
            rows.put(
                    "where",
                    rule.required().keySet().stream().map(rule::condition).collect(Collectors.joining(" AND ")));
        }
        table.set("rows", rows);
        hasData(part, own).ifPresent(condition -> table.put("keep_if", condition));
        table.set("key", Json.texts(List.of(Elements.CON_ID, typeColumn(name, rule, own))));
        table.put("on_duplicate", "first");
        chooseCurrentAddress(table, name, "../");
        return table.set("columns", own);
    }

    /** The column that tells a contact's rows apart. If no mapping gives one, it is added. */
    private String typeColumn(String name, FilterRule rule, ObjectNode own) {
        String usual = rule.elementType() + "_type_enum";
        Optional<OldMapping> typed = old.mappingsOf(name).stream()
                .filter(mapping -> own.has(mapping.column()))
                .filter(mapping -> own.has(usual)
                        ? mapping.column().equals(usual)
                        : mapping.attribute()
                                .equalsIgnoreCase(rule.typeAttributeIfAny().orElse("")))
                .findFirst();
        if (typed.isPresent()) {
            own.withObjectProperty(typed.get().column())
                    .put("type", Types.forKey(Types.of(typed.get())).toString());
            return typed.get().column();
        }
        String number = rule.elementType() + "_no";
        notes.mended(name, "no mapping fills " + usual + ", so the key has the new column " + number);
        own.set(number, Value.at("position()").column(ColumnType.of(Kind.INT)));
        return number;
    }

    /** Empty if a default makes it true for every row. */
    private static Optional<String> hasData(Part part, ObjectNode own) {
        List<String> telling = part.columns().stream().filter(own::has).toList();
        if (telling.stream().anyMatch(column -> own.path(column).has("default"))) {
            return Optional.empty();
        }
        List<String> tests = new ArrayList<>();
        if (!telling.isEmpty()) {
            tests.add(ExpressionText.firstOf(
                            telling.stream().map(ExpressionText::column).toList()) + " IS NOT NULL");
        }
        part.attributes().forEach(name -> tests.add(ExpressionText.path(Elements.attribute(name)) + " IS NOT EMPTY"));
        if (part.equals(EMPLOYMENT) && own.has(SALARY)) {
            tests.add(SALARY + " <> 0");
        }
        return Optional.of(String.join(" OR ", tests));
    }

    /** @param toContact leads from the row's element to its contact */
    private void chooseCurrentAddress(ObjectNode table, String name, String toContact) {
        if (old.mappingsOf(name).stream().anyMatch(mapping -> mapping.has(Step.CURRENT_ADDRESS))) {
            FilterRule rule = old.rule(FilterRule.ADDRESS);
            table.putObject("choices")
                    .putObject(RowKind.CURRENT_ADDRESS)
                    .put("from", toContact + rule.element())
                    .put("where", rule.isOfRank(0))
                    .put("pick", "last");
        }
    }
}
