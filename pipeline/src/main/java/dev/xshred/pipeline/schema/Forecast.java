package dev.xshred.pipeline.schema;

import dev.xshred.authoring.SeenKeys;
import dev.xshred.authoring.check.Destination;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitter;
import dev.xshred.database.fit.Mapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.RowSet;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What a load would make of documents, found by reading alone. It knows nothing of triggers or of further unique keys. */
public final class Forecast implements Destination, AutoCloseable {
    private final Transactions transactions;
    private final TargetSettings settings;
    private final Dialect dialect;
    private final StoredSchema schema;
    private final SeenKeys keys = new SeenKeys();
    private final IdentityHashMap<Contract, Admission> admissions = new IdentityHashMap<>();
    private final boolean canStart;

    /** @param canStart whether the target passed its checks. If not, only its column types are used */
    public Forecast(
            ContractSet contracts,
            ConnectionSettings target,
            TargetSettings settings,
            Duration patience,
            boolean canStart) {
        this.transactions = new Transactions(target, patience);
        this.settings = settings;
        this.dialect = target.dialect();
        this.canStart = canStart;
        this.schema = transactions.run(database -> database.inspect(settings, contracts.layout()));
    }

    private Forecast(Forecast whole) {
        this.transactions = whole.transactions;
        this.settings = whole.settings;
        this.dialect = whole.dialect;
        this.canStart = false;
        this.schema = whole.schema;
    }

    @Override
    public Destination typesAlone() {
        return new Forecast(this);
    }

    @Override
    public Optional<UnaryOperator<RowSet>> fitting(Contract contract) {
        TargetTables tables = tablesOf(contract);
        if (!tables.all().stream().map(TargetTable::bound).allMatch(Forecast::takesItsTypes)) {
            return Optional.empty();
        }
        Fitter fitter = new Fitter(Mapping.of(contract), tables);
        return Optional.of(
                rows -> rows instanceof RowSet.Accepted accepted ? with(accepted, fitter.fit(accepted)) : rows);
    }

    private TargetTables tablesOf(Contract contract) {
        List<Table> tables = contract.layout().tables();
        return new TargetTables(
                tables.stream()
                        .map(table -> BoundTable.supposed(table, schema, dialect))
                        .toList(),
                tables.stream().map(Table::name).toList(),
                table -> List.of());
    }

    private static boolean takesItsTypes(BoundTable table) {
        return table.table().columns().stream().allMatch(column -> {
            ColumnType real = table.column(column.name()).type();
            return real != null
                    && (column.refers() != null
                            || column.audit() != null
                            || Coercion.exists(column.type().kind(), real.kind()));
        });
    }

    static RowSet with(RowSet.Accepted accepted, Content content) {
        return content instanceof Content.Rows rows
                ? new RowSet.Accepted(
                        accepted.key(), rows.tables(), rows.findings(), accepted.skipped(), accepted.unread())
                : new RowSet.Rejected(accepted.key(), ((Content.Rejected) content).findings(), accepted.unread());
    }

    @Override
    public Optional<ColumnType> typeOf(String table, String column) {
        return schema.table(table).flatMap(stored -> stored.column(column)).map(StoredColumn::type);
    }

    @Override
    public boolean holds(String table, String column, ColumnType type) {
        return typeOf(table, column)
                .map(real -> Coercion.exists(type.kind(), real.kind()) && Coercion.alwaysFits(type, real))
                .orElse(true);
    }

    @Override
    public List<RowSet> admit(Contract contract, List<RowSet> fitted) {
        return !canStart
                ? fitted
                : admissions
                        .computeIfAbsent(
                                contract,
                                unused -> new Admission(
                                        transactions, settings, contract, tablesOf(contract), schema, keys))
                        .admit(fitted);
    }

    @Override
    public void close() {
        transactions.close();
    }
}
