package dev.xshred.bench;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.contract.Choice;
import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.RowTemplate;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.Step;
import dev.xshred.engine.path.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The contract as PostgreSQL statements, one XMLTABLE for each table. They do less than the contract does, and so are
 * faster than a faithful translation: they read the columns that have a plain path, as text, into tables without keys,
 * and leave out predicates, expressions, lookups and checks.
 */
final class XmlTable {
    private final Database database;
    private final List<String> statements = new ArrayList<>();
    private final Map<String, String> rowsOfTable = new HashMap<>();
    private final Map<String, String> choices = new HashMap<>();

    XmlTable(Contract contract, Database database, int documents) {
        this.database = database;
        String root = xpath(contract.root().term(), "/");
        for (TableMapping table : contract.tables()) {
            Link parent = table.table().parent();
            String above = parent == null ? root : rowsOfTable.getOrDefault(parent.table(), root);
            String rows = xpath(table.templates().get(0).rows().from().term(), above);
            rowsOfTable.put(table.table().name(), rows);
            for (Choice choice : table.choices()) {
                choices.put(choice.name().name(), xpath(choice.selector().from().term(), rows));
            }
            statements.add("CREATE TABLE xml_table_" + statements.size() + " AS SELECT d.id, x.* FROM "
                    + Database.SOURCE_TABLE + " d, XMLTABLE($x$" + rows + "$x$ PASSING CAST(d.body AS xml) COLUMNS "
                    + columns(table) + ") x WHERE d.id <= " + documents);
        }
    }

    /** Gives the seconds taken. */
    double fill() throws SQLException {
        long start = System.nanoTime();
        for (String statement : statements) {
            database.execute(statement);
        }
        double seconds = Rig.secondsSince(start);
        if (database.number("SELECT count(*) FROM xml_table_0") == 0) {
            throw new CommandException("XMLTABLE found no rows.");
        }
        for (int i = 0; i < statements.size(); i++) {
            database.execute("DROP TABLE xml_table_" + i);
        }
        return seconds;
    }

    private String columns(TableMapping table) {
        Set<String> paths = new LinkedHashSet<>();
        for (RowTemplate template : table.templates()) {
            for (ColumnMapping column : template.columns()) {
                Path path = column.source() instanceof ValueSource.FromPath from ? from.path() : null;
                if (path != null && path.selectsNodes()) {
                    paths.add(xpath(path.term(), "."));
                }
            }
        }
        StringBuilder columns = new StringBuilder("n FOR ORDINALITY");
        int number = 0;
        for (String path : paths) {
            columns.append(", c" + number++ + " text PATH $x$(" + path + ")[1]$x$");
        }
        return columns.toString();
    }

    private String xpath(Term term, String context) {
        if (term instanceof Term.Steps path) {
            String start = xpath(path.start(), context);
            return (start.equals("/") ? "" : start)
                    + path.steps().stream().map(step -> "/" + step(step)).collect(Collectors.joining());
        }
        if (term instanceof Term.Union union) {
            return union.parts().stream().map(part -> xpath(part, context)).collect(Collectors.joining("|", "(", ")"));
        }
        if (term instanceof Term.Filtered filtered) {
            return xpath(filtered.nodes(), context);
        }
        if (term instanceof Term.Chosen chosen) {
            return choices.getOrDefault(chosen.choice().name(), context);
        }
        return term instanceof Term.Top ? "/" : context;
    }

    private static String step(Step step) {
        return switch (step.axis()) {
            case CHILD -> step.name() == null ? "*" : "*[local-name()='" + step.name() + "']";
            case ATTRIBUTE, ATTRIBUTE_IN_ANY_CASE -> "@" + (step.name() == null ? "*" : step.name());
            case TEXT -> "text()";
            case SELF -> ".";
            case PARENT -> "..";
            case SELF_AND_DESCENDANTS -> "descendant-or-self::node()";
        };
    }
}
