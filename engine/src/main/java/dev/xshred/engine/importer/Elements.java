package dev.xshred.engine.importer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Gives a named choice to each element that the contract reads, the first time that it is asked for. */
final class Elements {
    static final String ROOT = "/Provenir";
    static final String REQUEST = ROOT + "/Request";
    static final String CON_ID = "con_id";

    /** A path that finds nothing in any document. */
    static final String NOTHING = ROOT + "[false()]";

    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.-]*");
    private static final Pattern PLAIN_PATH = Pattern.compile("(?:/" + NAME + ")+");
    private static final List<String> SIGNS_OF_A_PERSON = List.of("first_name", "last_name", "birth_date", "ssn");

    private final OldContract old;
    private final Notes notes;
    private final ObjectNode choices = Json.object();
    private final Map<ObjectNode, String> names = new HashMap<>();

    Elements(OldContract old, Notes notes) {
        this.old = old;
        this.notes = notes;
    }

    static String lastName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    static String fromRoot(String path) {
        return path.startsWith(ROOT + "/") && !path.startsWith(ROOT + "//") ? path.substring(ROOT.length() + 1) : path;
    }

    static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    static boolean isPlain(String path) {
        return PLAIN_PATH.matcher(path).matches();
    }

    static String attribute(String name) {
        return isName(name) ? "@" + name : NOTHING;
    }

    /** @param element a path; {@code .} for the row's own */
    static String attribute(String element, String name) {
        return element.equals(".") || !isName(name) ? attribute(name) : element + "/@" + name;
    }

    ObjectNode choices() {
        return choices;
    }

    /** The last element at a path in the whole document. */
    String last(String path) {
        if (path.equals(ROOT)) {
            return ROOT;
        }
        if (!isPlain(path) || !path.startsWith(ROOT + "/")) {
            notes.suspicious(path, "finds nothing: an xml_path is element names from " + ROOT + " down, not XPath");
            return NOTHING;
        }
        return named(lastName(path), Json.object().put("from", fromRoot(path)).put("pick", "last"));
    }

    /** One for each {@code con_id}: the last of the best type among those that name a person. */
    String contacts() {
        FilterRule rule = old.rule(FilterRule.CONTACT);
        String id = ExpressionText.path(attribute(CON_ID));
        String isPerson = SIGNS_OF_A_PERSON.stream()
                .map(name -> ExpressionText.path(attribute(name)) + " IS NOT EMPTY")
                .collect(Collectors.joining(" OR "));
        rule.required().keySet().stream()
                .filter(name -> !name.equals(CON_ID) && !name.equals(rule.typeAttribute()))
                .forEach(name -> notes.ignored(name, "a contact needs only a con_id, a type and a sign of a person"));
        ObjectNode choice = Json.describe(Json.object(), rule.description())
                .put("from", fromRoot(rule.path()))
                .put(
                        "where",
                        id + " IS NOT EMPTY AND " + rule.condition(rule.typeAttribute()) + " AND (" + isPerson + ")")
                .put("identity", Types.ofContactKey(old).kind().isInteger() ? "TRY_CAST(" + id + " AS bigint)" : id);
        choice.set("priority", priority(rule, rule.types()));
        return named("contacts", choice.put("pick", "last"));
    }

    /** @param rank of the type in the contact rule's list, from 0 */
    String contact(int rank) {
        FilterRule rule = old.rule(FilterRule.CONTACT);
        if (rank >= rule.types().size()) {
            notes.suspicious(rule.typeAttribute(), "the contact rule lists no second type, so no contact is secondary");
            return NOTHING;
        }
        ObjectNode choice = Json.object().put("from", contacts()).put("where", rule.isOfRank(rank));
        return named(rank == 0 ? "primary" : "secondary", choice.put("pick", "last"));
    }

    /** All primary contacts, including those replaced by a later one with the same {@code con_id}. */
    String allPrimaryContacts() {
        FilterRule rule = old.rule(FilterRule.CONTACT);
        String where = ExpressionText.path(attribute(CON_ID)) + " IS NOT EMPTY AND " + rule.isOfRank(0);
        return named(
                "primaries", Json.object().put("from", fromRoot(rule.path())).put("where", where));
    }

    /** The first primary contact, else the first of any type. */
    String leadingContact() {
        FilterRule rule = old.rule(FilterRule.CONTACT);
        ObjectNode choice = Json.object().put("from", contacts());
        choice.set("priority", priority(rule, rule.types().subList(0, 1)));
        return named("leading_contact", choice.put("pick", "first"));
    }

    /** Those of the preferred type, else all, else the contact itself. */
    String addressesOf(String contact, String below) {
        FilterRule rule = old.rule(FilterRule.ADDRESS);
        ObjectNode choice = belowOrItself(contact, below);
        choice.set("priority", priority(rule, rule.types().subList(0, 1)));
        return named(contact.substring(1) + "_addresses", choice);
    }

    /** The last element at a path below a contact, else the contact itself. */
    String lastIn(String contact, String below) {
        return named(
                contact.substring(1) + "_" + lastName(below),
                belowOrItself(contact, below).put("pick", "last"));
    }

    private static ObjectNode belowOrItself(String contact, String below) {
        return Json.object().put("from", contact + "/" + below + " | " + contact + "[not(" + below + ")]");
    }

    private static ObjectNode priority(FilterRule rule, List<String> types) {
        return Json.object().put("by", rule.type()).set("order", Json.texts(types));
    }

    private String named(String wish, ObjectNode choice) {
        return "$"
                + names.computeIfAbsent(choice, unused -> {
                    String stem = wish.replaceAll("[.-]", "_");
                    String name = stem;
                    for (int i = 2;
                            choices.has(name)
                                    || List.of("key", "source", RowKind.CURRENT_ADDRESS)
                                            .contains(name);
                            i++) {
                        name = stem + "_" + i;
                    }
                    choices.set(name, choice);
                    return name;
                });
    }
}
