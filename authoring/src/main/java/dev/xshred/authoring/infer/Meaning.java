package dev.xshred.authoring.infer;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** What a name says about values that look like numbers. Samples alone cannot tell a postcode from a count. */
enum Meaning {
    /** Text that happens to be numeric: a later value may have a leading zero or a letter, and 3.10 is not 3.1. */
    LABEL("code cd zip zipcode postcode postal zone plz phone telephone tel mobile fax ssn iban bic account acct pin"
            + " isbn issn ean gtin gln sku name nm title text note comment description street house building floor"
            + " room box unit tag label version ver vrsn release revision rev edition build jdk sdk issue section sec"
            + " chapter clause paragraph page fpage lpage type kind class category status date dt dob timestamp"
            + " datetime oid doi"),
    IDENTIFIER("id identifier identification key no nr nb num number ref reference"),
    /** A quantity that may have a fraction, even if every sample is an integer. */
    AMOUNT("amount amt price cost total subtotal sum balance fee charge tax vat rate ratio factor percent percentage"
            + " pct quantity qty weight mass measure salary income discount duration dose distance area speed"
            + " temperature pressure lat latitude lon lng longitude minlat maxlat minlon maxlon ele elevation altitude"
            + " geoidheight hdop vdop pdop magvar kg km kwh mwh betrag preis summe menge montant prix importe precio"),
    /** A quantity that may well always be whole. */
    COUNT("count cnt size length width height depth score year month day years months days hours minutes seconds"),
    /** Ambiguous: a journal's volume is a label, and a tank's is a quantity. */
    VOLUME("volume vol"),
    /** Ambiguous: a time of day, or a duration. */
    TIME("time period"),
    /** The name is inconclusive, but the element has a unit or currency attribute. */
    MEASURED(""),
    UNKNOWN("");

    /** These take their meaning from the element around them. */
    private static final Set<String> GENERIC = Set.of("value", "val", "low", "high", "center", "min", "max");

    private static final Set<String> UNITS = Set.of("unit", "units", "uom", "currency", "ccy");

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<String> words;

    Meaning(String words) {
        this.words = Set.of(words.split(" ", -1));
    }

    /**
     * @param names of the elements on the way to the value, and last that of its own element or attribute
     * @param attributes the attribute names of the value's element
     */
    static Meaning of(List<String> names, Collection<String> attributes) {
        int own = names.size() - 1;
        while (own > 0 && isGeneric(names.get(own))) {
            own--;
        }
        Meaning meaning = of(Words.of(names.get(own)));
        boolean isOpen = meaning == UNKNOWN || meaning == VOLUME || meaning == TIME;
        return isOpen
                        && attributes.stream()
                                .map(Words::of)
                                .flatMap(List::stream)
                                .anyMatch(UNITS::contains)
                ? MEASURED
                : meaning;
    }

    static boolean isGeneric(String name) {
        return GENERIC.containsAll(Words.of(name));
    }

    /** The last recognised word decides, so {@code tax_code} is a label and {@code unit_price} an amount. */
    private static Meaning of(List<String> name) {
        List<Meaning> said = new ArrayList<>();
        for (String word : name.indexOf("per") > 0 ? name.subList(0, name.indexOf("per")) : name) {
            for (Meaning meaning : values()) {
                if (meaning.words.contains(word)) {
                    said.add(meaning);
                }
            }
        }
        Meaning last = said.isEmpty() ? UNKNOWN : said.get(said.size() - 1);
        Meaning before = said.size() < 2 ? UNKNOWN : said.get(said.size() - 2);
        if (last == IDENTIFIER && (before == LABEL || before == VOLUME)) {
            return LABEL;
        }
        return last == VOLUME && before == AMOUNT ? AMOUNT : last;
    }
}
