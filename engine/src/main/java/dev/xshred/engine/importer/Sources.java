package dev.xshred.engine.importer;

import dev.xshred.engine.importer.OldMapping.Step;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the path for a mapping's attribute, and for each name in its expression. */
final class Sources {
    private static final String CARD = "app_prod_bcard";

    private final OldContract old;
    private final Elements elements;
    private final Notes notes;

    Sources(OldContract old, Elements elements, Notes notes) {
        this.old = old;
        this.elements = elements;
        this.notes = notes;
    }

    Value read(OldMapping mapping) {
        if (!Elements.isName(mapping.attribute())) {
            notes.suspicious(mapping.place(), "finds nothing: xml_attribute must name an attribute, or be \"text\"");
        }
        if (mapping.selector().isPresent() || isOwn(mapping)) {
            return Value.at(attribute(mapping, mapping.attribute()));
        }
        String element = elements.last(mapping.path());
        return switch (mapping.attribute().toLowerCase(Locale.ROOT)) {
            case "text" -> Value.at(element + "/text()[1]");
            case "tag" -> Value.at("local-name(" + element + ")");
            case "path" ->
                Value.computed("CASE WHEN EXISTS(" + ExpressionText.path(element) + ") THEN "
                        + ExpressionText.text(mapping.path()) + " END");
            default -> Value.at(Elements.attribute(element, mapping.attribute()));
        };
    }

    /**
     * For history, a primary contact without a value falls back to earlier ones.
     *
     * @return the path of all the values that compete
     */
    String amongPrimaryContacts(OldMapping mapping) {
        String all = elements.allPrimaryContacts();
        Optional<String> below = addressPath(mapping).or(() -> pathTo(CARD, mapping));
        return below.map(path -> attribute(mapping, mapping.attribute()) + " | "
                        + Elements.attribute(
                                all + "[not(" + elements.contact(0) + "/" + path + ")]", mapping.attribute()))
                .orElse(Elements.attribute(all, mapping.attribute()));
    }

    /** The path of a name in the mapping's expression. */
    String name(OldMapping mapping, String name) {
        int dot = name.indexOf('.');
        if (dot >= 0) {
            return Elements.attribute(element(mapping, name.substring(0, dot)), name.substring(dot + 1));
        }
        if (name.equals(OldTables.APP_ID)) {
            return Elements.attribute(elements.last(Elements.REQUEST), "ID");
        }
        if (name.equals(Elements.CON_ID) && RowKind.of(mapping.table()) == RowKind.PART_OF_CONTACT) {
            return Elements.attribute("..", name);
        }
        doubt(mapping, name);
        return attribute(mapping, name);
    }

    private void doubt(OldMapping mapping, String name) {
        List<String> paths = old.mappings()
                .filter(other -> other.attribute().equalsIgnoreCase(name))
                .map(OldMapping::path)
                .toList();
        if (RowKind.of(mapping.table()) == RowKind.DOCUMENT && !paths.isEmpty() && !paths.contains(mapping.path())) {
            notes.suspicious(
                    mapping.place(),
                    name + " is read from " + Elements.lastName(mapping.path()) + "; if that of another element is"
                            + " meant, write " + Elements.lastName(paths.get(0)) + "." + name);
        }
    }

    private String attribute(OldMapping mapping, String name) {
        if (mapping.selector().isPresent()) {
            return selected(mapping, mapping.selector().get(), name);
        }
        if (!isOwn(mapping)) {
            return Elements.attribute(elements.last(mapping.path()), name);
        }
        if (RowKind.of(mapping.table()) == RowKind.CONTACT
                && !belowContact(mapping).isEmpty()) {
            notes.mended(mapping.place(), "reads the last such element inside each contact; the extractor could not");
            return Elements.attribute("(" + belowContact(mapping) + ")[last()]", name);
        }
        return Elements.attribute(name);
    }

    /** Whether it reads the row's own element, or inside that. */
    private boolean isOwn(OldMapping mapping) {
        return switch (RowKind.of(mapping.table())) {
            case DOCUMENT -> false;
            case CONTACT ->
                mapping.path().contains("contact")
                        || (mapping.path() + "/").startsWith(contactRule().path() + "/");
            case PART_OF_CONTACT -> true;
        };
    }

    private String selected(OldMapping mapping, String selector, String name) {
        if (selector.equals(Step.CURRENT_ADDRESS)) {
            if (RowKind.of(mapping.table()) == RowKind.DOCUMENT) {
                notes.suspicious(mapping.place(), "finds nothing: " + selector + " works only in the contact tables");
                return Elements.NOTHING;
            }
            return Elements.attribute("$" + RowKind.CURRENT_ADDRESS, name);
        }
        String contact = elements.contact(selector.equals(Step.PRIMARY) ? 0 : 1);
        if (contact.equals(Elements.NOTHING)) {
            return contact;
        }
        Optional<String> address = selector.equals(Step.AUTHORISED_USER) ? Optional.empty() : addressPath(mapping);
        if (address.isPresent()) {
            return "(" + Elements.attribute(elements.addressesOf(contact, address.get()), name)
                    + "[normalize-space()])[1]";
        }
        Optional<String> card = selector.equals(Step.SECONDARY) ? Optional.empty() : pathTo(CARD, mapping);
        if (card.isEmpty() && !belowContact(mapping).isEmpty()) {
            notes.suspicious(mapping.place(), selector + " reads the contact's own attribute, not that at xml_path");
        }
        return Elements.attribute(
                card.map(path -> elements.lastIn(contact, path)).orElse(contact), name);
    }

    private Optional<String> addressPath(OldMapping mapping) {
        return Optional.ofNullable(old.rules().get(FilterRule.ADDRESS))
                .flatMap(rule -> pathTo(rule.element(), mapping));
    }

    /** From a contact down to an element that the mapping's path mentions. */
    private Optional<String> pathTo(String element, OldMapping mapping) {
        if (!mapping.path().contains(element)) {
            return Optional.empty();
        }
        List<String> names = List.of(belowContact(mapping).split("/", -1));
        return Optional.of(
                names.contains(element) ? String.join("/", names.subList(0, names.indexOf(element) + 1)) : element);
    }

    /** Empty if the mapping's path does not lead into a contact. */
    private String belowContact(OldMapping mapping) {
        String contact = contactRule().path() + "/";
        return mapping.path().startsWith(contact) && Elements.isPlain(mapping.path())
                ? mapping.path().substring(contact.length())
                : "";
    }

    private String element(OldMapping mapping, String name) {
        if (name.equalsIgnoreCase("application")) {
            return elements.last(old.applicationPath());
        }
        RowKind row = RowKind.of(mapping.table());
        if (row != RowKind.DOCUMENT
                && (isContact(name) || name.equalsIgnoreCase(contactRule().element()))) {
            return row == RowKind.CONTACT ? "." : "..";
        }
        if (row == RowKind.PART_OF_CONTACT && name.equalsIgnoreCase(Elements.lastName(mapping.path()))) {
            return ".";
        }
        Optional<String> mapped =
                mappedPath(mapping, name::equals).or(() -> mappedPath(mapping, name::equalsIgnoreCase));
        if (mapped.isPresent()) {
            return elements.last(mapped.get());
        }
        if (isContact(name)) {
            return elements.leadingContact();
        }
        String guess = old.applicationPath() + "/" + name;
        notes.suspicious(mapping.place(), "no mapping reads an element " + name + "; it is looked for at " + guess);
        return elements.last(guess);
    }

    private static boolean isContact(String name) {
        return name.equalsIgnoreCase(FilterRule.CONTACT);
    }

    /** The mapping's own path comes first, then the others, then the elements that those pass through. */
    private Optional<String> mappedPath(OldMapping mapping, Predicate<String> isWanted) {
        List<String> paths = Stream.concat(
                        Stream.of(mapping.path(), old.applicationPath()),
                        old.mappings().map(OldMapping::path))
                .distinct()
                .toList();
        Stream<String> above = paths.stream()
                .flatMap(path -> Stream.iterate(
                        path, rest -> rest.contains("/"), rest -> rest.substring(0, rest.lastIndexOf('/'))));
        return Stream.concat(paths.stream(), above)
                .filter(path -> isWanted.test(Elements.lastName(path)))
                .findFirst();
    }

    private FilterRule contactRule() {
        return old.rule(FilterRule.CONTACT);
    }
}
