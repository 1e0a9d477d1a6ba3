package dev.xshred.cli.contract;

import dev.xshred.cli.options.ContractOptions;
import dev.xshred.cli.options.SchemaOption;
import dev.xshred.cli.options.TargetLogin;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.cli.terminal.TextTable;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.schema.LoadOrder;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.layout.Link;
import dev.xshred.pipeline.schema.TargetReview;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Show the order in which the tables load, and the weights that decide it.",
        footer = "  xshred plan --contract invoice.json --format mermaid")
public final class PlanCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ContractOptions options = new ContractOptions();

    @Option(names = "--format", paramLabel = "text|mermaid", description = "Default: text.")
    private Format format = Format.TEXT;

    @Mixin
    private TargetLogin target;

    @Mixin
    private SchemaOption schema = new SchemaOption();

    enum Format {
        TEXT,
        MERMAID
    }

    PlanCommand(Terminal terminal) {
        this.terminal = terminal;
        this.target = new TargetLogin(terminal);
    }

    @Override
    public Integer call() throws SQLException {
        ContractSet contract = options.load();
        List<LoadOrder.Step> steps = order(contract).steps();
        if (format == Format.MERMAID) {
            mermaid(steps);
            return ExitStatus.OK;
        }
        TextTable table = new TextTable("Order", "Table", "Own weight", "Movement weight", "After");
        long order = 0;
        for (LoadOrder.Step step : steps) {
            table.add(
                    ++order,
                    step.table().name(),
                    step.ownWeight(),
                    step.movementWeight(),
                    String.join(", ", step.after()));
        }
        table.print(terminal.out());
        return ExitStatus.OK;
    }

    private LoadOrder order(ContractSet contract) throws SQLException {
        if (!target.isGiven() && (target.hasOptions() || schema.of(null) != null)) {
            throw new CommandException("a schema and a login go with --target.");
        }
        return target.isGiven()
                ? TargetReview.loadOrder(contract.layout(), target.connection(), schema.of(contract))
                : LoadOrder.of(contract.layout(), StoredSchema.empty(null));
    }

    /** A dotted arrow is a foreign key that only the target has. */
    private void mermaid(List<LoadOrder.Step> steps) {
        PrintWriter out = terminal.out();
        List<String> names = steps.stream().map(step -> step.table().name()).toList();
        out.println("flowchart LR");
        for (LoadOrder.Step step : steps) {
            int order = names.indexOf(step.table().name()) + 1;
            out.println(
                    "  t" + order + "[\"" + order + ": " + label(step.table().name()) + "<br/>own " + step.ownWeight()
                            + ", movement " + step.movementWeight() + "\"]");
            Link parent = step.table().parent();
            for (String earlier : step.after()) {
                boolean isContracts = (parent != null && parent.table().equals(earlier))
                        || step.table().columns().stream().anyMatch(column -> earlier.equals(column.refers()));
                String arrow = isContracts ? " --> " : " -.-> ";
                out.println("  t" + (names.indexOf(earlier) + 1) + arrow + "t" + order);
            }
        }
    }

    /** Mermaid reads quotes, markup and Markdown in a label, and {@code #34;} as the character with that number. */
    private static String label(String name) {
        return name.codePoints()
                .mapToObj(c -> Character.isLetterOrDigit(c) || c == '_' ? Character.toString(c) : "#" + c + ";")
                .collect(Collectors.joining());
    }
}
