package dev.xshred.cli.contract;

import dev.xshred.cli.options.ContractOptions;
import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Work;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "rows",
        description = "Print the rows that a contract makes of documents: one JSON line a document.",
        footer = "  xshred rows --contract contracts/ubl-invoice.json invoices/")
public final class RowsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ContractOptions options = new ContractOptions();

    @Mixin
    private LimitOptions limits = new LimitOptions();

    @Mixin
    private FileOptions files;

    @Mixin
    private SourceOptions source;

    @Mixin
    private WorkOptions work = new WorkOptions();

    private record Shredded(String name, RowSet rows) {}

    RowsCommand(Terminal terminal) {
        this.terminal = terminal;
        this.files = new FileOptions(terminal);
        this.source = new SourceOptions(terminal);
    }

    @Override
    public Integer call() {
        ContractSet contract = options.load();

        Shredder shredder = new Shredder(contract, limits.limits());
        Work<Shredded> shredding = Work.shredding(
                contract,
                limits.limits(),
                input -> new Shredded(input.name(), input.shred(shredder::shred)),
                document -> document.rows().heapBytes());
        int status = ExitStatus.OK;
        try (RowSetLines lines = new RowSetLines(contract.layout(), terminal.bytesOut());
                InOrder<Shredded> documents =
                        work.capacity().inOrder(source.open(files, null, contract, limits.limits()), shredding)) {
            for (Shredded document : documents) {
                lines.write(document.name(), document.rows());
                status = document.rows() instanceof RowSet.Rejected ? ExitStatus.REJECTED_OR_DIFFERENT : status;
            }
        }
        return status;
    }
}
