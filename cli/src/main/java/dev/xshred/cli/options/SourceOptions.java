package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.contract.SourceHints;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.pipeline.input.FileSource;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.SplitColumn;
import dev.xshred.pipeline.input.TableInputs;
import dev.xshred.pipeline.login.Logins;
import dev.xshred.pipeline.split.Splitting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads documents from a table. */
public final class SourceOptions {
    private static final SourceHints NO_HINTS = new SourceHints(null, null, null, null, null, null);

    private final Map<String, String> environment;

    @Option(names = "--source", paramLabel = "URL", description = "Read a table of this database, by its JDBC URL.")
    private @Nullable String url;

    @Option(
            names = "--source-user",
            paramLabel = "NAME",
            description = "Default: $XSHRED_SOURCE_USER, else the target's login if the server is the same.")
    private @Nullable String user;

    @Option(
            names = "--source-password-file",
            paramLabel = "FILE",
            description = "Default: the password in $XSHRED_SOURCE_PASSWORD.")
    private @Nullable Path passwordFile;

    @Option(names = "--table", paramLabel = "NAME", description = "The source's table. Default: the contract's.")
    private @Nullable String table;

    @Option(names = "--query", paramLabel = "SQL", description = "A SELECT to read in place of a table.")
    private @Nullable String query;

    @Option(names = "--key-column", paramLabel = "NAME", split = ",", description = "Default: the contract's.")
    private List<String> keyColumns = List.of();

    @Option(names = "--xml-column", paramLabel = "NAME", description = "Default: the contract's.")
    private @Nullable String xmlColumn;

    @Option(
            names = {"--key-from", "--app-id-start"},
            paramLabel = "KEY",
            description = "The least value of the first key column to read.")
    private @Nullable String keyFrom;

    @Option(
            names = {"--key-to", "--app-id-end"},
            paramLabel = "KEY",
            description = "The greatest value of the first key column to read.")
    private @Nullable String keyTo;

    @Option(names = "--limit", paramLabel = "N", description = "The most rows to take. Default: 0, for all.")
    private long limit;

    @Option(
            names = {"--shards", "--modulo-shard"},
            paramLabel = "N",
            description = "Divide the keys among N runs.")
    private @Nullable Integer shards;

    @Option(
            names = {"--shard", "--modulo-instance"},
            paramLabel = "I",
            description = "Which of those runs this is, from 0.")
    private @Nullable Integer shard;

    @Option(
            names = "--query-timeout",
            paramLabel = "SECONDS",
            description = "How long the source may take for a page. Default: 300.")
    private @Nullable Integer timeoutSeconds;

    private boolean isPipelines;

    public SourceOptions(Terminal terminal) {
        this.environment = terminal.environment();
    }

    /** Whether any option selects a source, for commands that can do without documents. */
    public boolean isGiven() {
        return limit != 0
                || !keyColumns.isEmpty()
                || Stream.of(url, table, query, xmlColumn, keyFrom, keyTo, shards, shard)
                        .anyMatch(Objects::nonNull);
    }

    /**
     * Whether each row of a table is a document. Refuses options that belong to another kind of input.
     *
     * @param hasOwn whether the pipeline's file names a source
     */
    public boolean givesRows(FileOptions files, @Nullable TargetOptions target, boolean hasOwn) {
        if (files.isGiven() && (isGiven() || user != null || passwordFile != null || timeoutSeconds != null)) {
            throw new CommandException(
                    "give either files or --source. A table, a key range, a limit, a login and a query timeout go with --source.");
        }
        if (files.isGiven()) {
            return false;
        }
        if (!hasOwn && url == null && (target == null || !target.login().namesServer())) {
            throw new CommandException("name some files or folders, - for standard input, or a table with --source.");
        }
        if (files.selection().names().isGiven()) {
            throw new CommandException("--include chooses files, and does not go with --source.");
        }
        if (hasOwn && url == null && files.splitting() != null) {
            throw new CommandException(
                    "the pipeline's sync takes each row as one document. To cut a column with --split, name it with --source.");
        }
        return files.splitting() == null;
    }

    /** The files, or the column that is cut into records. Call it unless {@link #givesRows}. */
    public FileSource files(
            FileOptions files, @Nullable TargetOptions target, @Nullable ContractSet contract, Limits limits) {
        Splitting splitting = files.splitting();
        if (splitting == null || files.isGiven()) {
            return files.selection();
        }
        SourceSpec spec = spec(contract, limits).withSourceColumns(uncarried(contract, splitting));
        return new SplitColumn(connection(target), spec, patience(target), splitting, files.notes());
    }

    /** The names that a contract reads as {@code $source}, and that only a table's columns can give. */
    public static List<String> uncarried(@Nullable ContractSet contract, @Nullable Splitting splitting) {
        return contract == null
                ? List.of()
                : contract.sourceColumns().stream()
                        .filter(name ->
                                splitting == null || !splitting.carriedNames().contains(name))
                        .toList();
    }

    /** The documents of the files or of the table, whichever the command was given. */
    public Inputs open(FileOptions files, @Nullable TargetOptions target, ContractSet contract, Limits limits) {
        return givesRows(files, target, false)
                ? new TableInputs(connection(target), spec(contract, limits), patience(target))
                : files(files, target, contract, limits).open(limits, contract);
    }

    /** The same without a contract. */
    public Inputs open(FileOptions files, Decoding decoding, Limits limits) {
        return givesRows(files, null, false)
                ? new TableInputs(connection(null), spec(null, limits), Duration.ZERO)
                : files(files, null, null, limits).open(limits, decoding);
    }

    private static Duration patience(@Nullable TargetOptions target) {
        return target == null ? Duration.ZERO : target.patience();
    }

    public ConnectionSettings connection(@Nullable TargetOptions target) {
        ConnectionSettings other =
                target != null && target.login().isGiven() ? target.login().connection() : null;
        String address =
                url != null ? url.strip() : Objects.requireNonNull(other).url();
        String login = Login.setting(user, environment, "XSHRED_SOURCE_USER");
        String password = Login.password(passwordFile, environment, "XSHRED_SOURCE_PASSWORD");
        return Logins.ofSource(new ConnectionSettings(address, login, password), other);
    }

    /**
     * Ignores the contract's source hints: a pipeline's file names its source in full, and its sync reads every row.
     */
    void describePipelinesSource() {
        isPipelines = true;
    }

    /** Reads everything that is selected, once. */
    public SourceSpec spec(@Nullable ContractSet contract, Limits limits) {
        SourceHints hints = contract == null ? NO_HINTS : contract.source();
        List<String> keys = keyColumns.isEmpty() ? List.of(needed(hints.keyColumn(), "--key-column")) : keyColumns;
        String xml = needed(xmlColumn != null ? xmlColumn : hints.xmlColumn(), "--xml-column");
        if (query != null && table != null) {
            throw new CommandException("give either --table or --query.");
        }
        if (timeoutSeconds != null && timeoutSeconds < 1) {
            throw new CommandException("--query-timeout must be 1 or more.");
        }
        SourceSpec spec = query != null
                ? SourceSpec.query(query, keys, xml)
                : SourceSpec.table(table != null ? table : needed(hints.qualifiedTable(), "--table"), keys, xml);
        SourceSpec.Bounds usual = SourceSpec.Bounds.DEFAULT;
        return spec.with(isPipelines ? NO_HINTS : hints)
                .withSourceColumns(contract == null ? List.of() : contract.sourceColumns())
                .with(selection())
                .with(new SourceSpec.Bounds(
                        usual.pageRows(),
                        usual.pageBytes(),
                        limits.documentBytes(),
                        timeoutSeconds == null ? usual.timeout() : Duration.ofSeconds(timeoutSeconds)));
    }

    private static String needed(@Nullable String value, String flag) {
        if (value == null) {
            throw new CommandException("give " + flag + ", or name it in the contract's \"source\".");
        }
        return value;
    }

    private SourceSpec.Selection selection() {
        if (limit < 0) {
            throw new CommandException("--limit must be 0, for all, or more.");
        }
        if ((shards == null) != (shard == null)
                || (shards != null && shard != null && (shard < 0 || shard >= shards))) {
            throw new CommandException("give --shards N together with --shard I, where I is from 0 to N - 1.");
        }
        return new SourceSpec.Selection(
                keyFrom,
                keyTo,
                limit == 0 ? Long.MAX_VALUE : limit,
                Objects.requireNonNullElse(shard, 0),
                Objects.requireNonNullElse(shards, 1));
    }

    public boolean hasLimit() {
        return limit != 0;
    }

    /** Whether only some of the table's rows are read. */
    public boolean isPartial() {
        return keyFrom != null || keyTo != null || limit != 0 || (shards != null && shards > 1);
    }
}
