package dev.xshred.e2e.faults;

import dev.xshred.e2e.harness.Teams;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;

/** A second kind of document, for tables with generated ids and a shared table that keeps gaining rows. */
final class Clubs {
    static final Contract CONTRACT = Contracts.load("""
            {"xshred": 1, "root": "/club",
             "shared": {"sponsor": {"key": "code", "id": "sponsor_id", "columns": {
               "code": {"from": "@code", "type": "int"}, "name": {"from": "@name", "type": "text"}}}},
             "tables": {
               "club": {"key": "club_no", "id": "club_id", "columns": {
                 "club_no": {"from": "@no", "type": "bigint"}, "revision": {"from": "@revision", "type": "int"},
                 "sponsor_id": {"from": "sponsor", "refers": "sponsor"}, "updated_at": {"audit": "updated_at"}}},
               "section": {"parent": "club", "rows": "section", "key": ["club_id", "sport"], "id": "section_id", "columns": {
                 "sport": {"from": "@sport", "type": "text(9)"}, "sponsor_id": {"from": "sponsor", "refers": "sponsor"}}},
               "fee": {"parent": "section", "rows": "fee", "key": ["section_id", "age"], "columns": {
                 "age": {"from": "@age", "type": "int"}, "revision": {"from": "/club/@revision", "type": "int"}}}}}""");

    /** Documents that are written at about the same time, and so by both tasks, bring the same new sponsor. */
    private static final int REVISIONS_OF_A_SPONSOR = 50;

    private Clubs() {}

    static String document(long id, int revision) {
        int latest = revision / REVISIONS_OF_A_SPONSOR;
        StringBuilder xml = new StringBuilder("<club no='" + id + "' revision='" + revision + "'>" + sponsor(latest));
        for (int sport = revision % 3; sport < revision % 3 + 2; sport++) {
            xml.append("<section sport='s" + sport + "'>" + sponsor(latest + sport) + "<fee age='1'/><fee age='"
                    + (2 + revision % 2) + "'/></section>");
        }
        return xml.append("</club>").toString();
    }

    private static String sponsor(int code) {
        return "<sponsor code='" + code + "' name='" + Teams.SECRET + " " + code + "'/>";
    }
}
