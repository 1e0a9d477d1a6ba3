package dev.xshred.pipeline.demo;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Invents documents for {@code contracts/credit-application.json}. A document depends only on the seed, its id and its
 * revision. Applicants are numbered, not named, and no place in them exists.
 */
public record CreditApplications(long seed, Size size) {
    public enum Size {
        /** About 1.3 KB, all of it read by the contract. */
        SMALL,
        /** About 200 KB, of which the contract reads 3%: the rest is a credit bureau's report. */
        PRODUCTION
    }

    /** A way in which a document can be wrong. */
    public enum Flaw {
        CUT_OFF,
        POSTCODE_TOO_LONG,
        IMPOSSIBLE_DATE,
        UNKNOWN_PRODUCT
    }

    private static final List<String> STATUSES = List.of("RECEIVED", "APPROVED", "DECLINED", "FUNDED");
    private static final List<String> PRODUCTS = List.of("AUTO", "CARD", "HOME", "PERSONAL");
    private static final List<String> ROLES = List.of("PRIMARY", "JOINT");
    private static final List<String> ADDRESS_KINDS = List.of("CURRENT", "PREVIOUS", "MAILING");
    private static final List<String> CITIES = List.of("Exampleton", "Mockford", "Stubbury", "Dummyville", "Fauxhaven");
    private static final Instant FIRST_RECEIVED = Instant.parse("2025-01-01T00:00:00Z");
    private static final LocalDate YEAR = LocalDate.of(2025, 1, 1);
    private static final int PERCENT_READ = 3;

    /** Each revision of a document has other values, and may have more or fewer rows in every child table. */
    public String document(long id, int revision) {
        var random = new SplittableRandom(new SplittableRandom(seed + id).nextLong() + revision);
        var xml = new StringBuilder(size == Size.SMALL ? 2_048 : 220_000);
        xml.append("<creditApplication xmlns=\"urn:example:credit\" id=\"" + id + "\" received=\""
                + FIRST_RECEIVED.plusSeconds(id * 61) + "\">\n");
        xml.append("  <request product=\"" + pick(random, PRODUCTS) + "\" amount=\"" + money(random, 50_000)
                + "\" termMonths=\"" + 12 * random.nextInt(1, 8) + "\"/>\n  <applicants>\n");
        int applicants = count(random, 2, 2);
        for (int i = 0; i < applicants; i++) {
            applicant(xml, random, id + "-" + (char) ('A' + i), ROLES.get(i));
        }
        xml.append("  </applicants>\n  <scores>\n");
        int scores = count(random, 3, 59);
        for (int i = 1; i <= scores; i++) {
            xml.append("    <score model=\"model-" + i + "\" date=\"" + date(random, 0, 1) + "\">"
                    + random.nextInt(300, 851) + "</score>\n");
        }
        xml.append("  </scores>\n  <decision status=\"" + STATUSES.get((int) ((id + revision) % STATUSES.size()))
                + "\"/>\n");
        if (size == Size.PRODUCTION) {
            bureauReport(xml, random, xml.length() * 100 / PERCENT_READ);
        }
        return xml.append("</creditApplication>\n").toString();
    }

    /** A document that the contract rejects. */
    public String flawed(long id, int revision, Flaw flaw) {
        String xml = document(id, revision);
        return switch (flaw) {
            case CUT_OFF -> xml.substring(0, xml.indexOf("</applicants>"));
            case POSTCODE_TOO_LONG -> xml.replaceFirst("<postcode>", "<postcode>ask at the desk ");
            case IMPOSSIBLE_DATE -> xml.replaceFirst("<born>[^<]*", "<born>1980-02-30");
            case UNKNOWN_PRODUCT -> xml.replaceFirst("product=\"[A-Z]*", "product=\"AIRSHIP");
        };
    }

    private void applicant(StringBuilder xml, SplittableRandom random, String number, String role) {
        xml.append("    <applicant role=\"" + role + "\">\n      <name>Applicant " + number + "</name>\n      <born>"
                + date(random, 20, 70) + "</born>\n      <email>" + number + "@example.invalid</email>\n"
                + "      <addresses>\n");
        for (String kind : ADDRESS_KINDS.subList(0, count(random, 2, 3))) {
            xml.append("        <address kind=\"" + kind + "\" months=\"" + random.nextInt(1, 240) + "\"><street>"
                    + random.nextInt(1, 999) + " Sample Street</street><city>" + pick(random, CITIES)
                    + "</city><postcode>X" + random.nextInt(1_000, 10_000) + "</postcode></address>\n");
        }
        xml.append("      </addresses>\n      <employment>\n");
        for (int jobs = count(random, 2, 4); jobs > 0; jobs--) {
            xml.append("        <job since=\"" + date(random, 0, 15) + "\" selfEmployed=\"" + (random.nextInt(8) == 0)
                    + "\"><employer>Employer " + random.nextInt(1, 5_000) + "</employer><monthlyIncome>"
                    + money(random, 9_000) + "</monthlyIncome></job>\n");
        }
        xml.append("      </employment>\n    </applicant>\n");
    }

    /** Markup as dense as that of real reports, since long runs of plain text would flatter a parser. */
    private static void bureauReport(StringBuilder xml, SplittableRandom random, int totalLength) {
        xml.append("  <bureauReport>\n");
        while (xml.length() < totalLength) {
            xml.append("    <tradeline account=\"T" + random.nextInt(1_000_000_000) + "\" kind=\""
                    + pick(random, PRODUCTS) + "\" opened=\"" + date(random, 1, 20) + "\" limit=\""
                    + money(random, 30_000) + "\">\n      <lender>Lender " + random.nextInt(1, 500)
                    + " &amp; Partners</lender>\n");
            for (int month = 1; month <= 6; month++) {
                xml.append("      <payment month=\"" + month + "\" balance=\"" + money(random, 30_000)
                        + "\" daysLate=\"" + 30 * random.nextInt(3) + "\">" + money(random, 900) + "</payment>\n");
            }
            xml.append("    </tradeline>\n");
        }
        xml.append("  </bureauReport>\n");
    }

    private int count(SplittableRandom random, int mostIfSmall, int inProduction) {
        return size == Size.SMALL ? random.nextInt(1, mostIfSmall + 1) : inProduction;
    }

    private static String pick(SplittableRandom random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static BigDecimal money(SplittableRandom random, int most) {
        return BigDecimal.valueOf(random.nextLong(most * 10L, most * 100L), 2);
    }

    private static LocalDate date(SplittableRandom random, int leastYearsAgo, int mostYearsAgo) {
        return YEAR.minusDays(random.nextLong(leastYearsAgo * 365L, mostYearsAgo * 365L));
    }
}
