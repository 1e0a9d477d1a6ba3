package dev.xshred.bench;

import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/**
 * The baseline for loading: a binary COPY of pre-encoded rows, on one connection, in one transaction, with no ledger.
 */
final class BareCopy {
    private final Database database;
    private final Layout layout;
    private final List<byte[]> tables = new ArrayList<>();

    BareCopy(Database database, Layout layout) throws SQLException, IOException {
        this.database = database;
        this.layout = layout;
        for (Table table : layout.tables()) {
            ByteArrayOutputStream rows = new ByteArrayOutputStream();
            copies().copyOut("COPY " + database.quote(table.name()) + " TO STDOUT (FORMAT binary)", rows);
            tables.add(rows.toByteArray());
        }
    }

    /** The seconds to fill the emptied tables, with their keys in place. */
    double time() throws SQLException, IOException {
        database.emptyWithLedger(layout);
        long start = System.nanoTime();
        database.connection().setAutoCommit(false);
        for (int i = 0; i < tables.size(); i++) {
            String table = database.quote(layout.tables().get(i).name());
            copies().copyIn("COPY " + table + " FROM STDIN (FORMAT binary)", new ByteArrayInputStream(tables.get(i)));
        }
        database.connection().setAutoCommit(true);
        return Rig.secondsSince(start);
    }

    private CopyManager copies() throws SQLException {
        return database.connection().unwrap(PGConnection.class).getCopyAPI();
    }
}
