package dev.xshred.database.migrate;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.Attachments.Grant.Form;
import dev.xshred.database.catalog.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells how a new table or view gets the owner and the grants of another. */
final class Handover {
    private Handover() {}

    /** @param columns what the heir calls each column that it has. A grant on any other is left out */
    static List<String> of(
            Situation at, Attachments given, StoredTable.Name heir, UnaryOperator<@Nullable String> columns) {
        List<String> statements = new ArrayList<>();
        if (given.owner() != null) {
            statements.add("ALTER TABLE " + at.sql(heir) + " OWNER TO " + given.owner());
        }
        for (Attachments.Grant grant : given.grants()) {
            String column = grant.column() == null ? null : columns.apply(grant.column());
            if (grant.column() == null || column != null) {
                statements.add((grant.form() == Form.DENY ? "DENY " : "GRANT ") + grant.privilege()
                        + (column == null ? "" : " (" + at.database.dialect().quote(column) + ")") + " ON "
                        + at.sql(heir) + " TO " + grant.grantee()
                        + (grant.form() == Form.WITH_GRANT_OPTION ? " WITH GRANT OPTION" : ""));
            }
        }
        return statements;
    }

    /** All that the writers of a table need on another, and nothing for those who only read. */
    static Attachments forWriters(Attachments of) {
        return withGrants(
                of,
                of.grants().stream()
                        .filter(grant -> grant.privilege().equals("INSERT") && grant.form() != Form.DENY)
                        .map(Attachments.Grant::grantee)
                        .distinct()
                        .flatMap(writer -> Stream.of("SELECT", "INSERT", "UPDATE", "DELETE")
                                .map(privilege -> new Attachments.Grant(Form.GRANT, privilege, null, writer)))
                        .toList());
    }

    static Attachments forReaders(Attachments of) {
        return withGrants(
                of,
                of.grants().stream()
                        .filter(grant -> grant.privilege().equals("SELECT"))
                        .toList());
    }

    private static Attachments withGrants(Attachments of, List<Attachments.Grant> grants) {
        return new Attachments(of.owner(), grants, Map.of(), List.of(), List.of());
    }
}
