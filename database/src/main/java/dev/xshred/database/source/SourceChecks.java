package dev.xshred.database.source;

import dev.xshred.database.Fault;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.SourceColumn.Kind;
import dev.xshred.database.dialect.Sql;
import dev.xshred.database.dialect.VersionIssuer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses, with {@link InvalidSource}, a source from which the poller would miss rows. */
final class SourceChecks {
    private final SourceConnection session;
    private final SourceTable table;
    private final SourceSpec spec;

    SourceChecks(SourceConnection session, SourceTable table, SourceSpec spec) {
        this.session = session;
        this.table = table;
        this.spec = spec;
    }

    void checkSettings() throws SQLException {
        checkKeyBound(SourceSpec.KEY_FROM, spec.selection().keyFrom());
        checkKeyBound(SourceSpec.KEY_TO, spec.selection().keyTo());
        SourceColumn version = table.version();
        if (version != null) {
            checkVersionType(version);
            checkSightAndIssuer(version);
        }
    }

    /** A new login lacks a grant for each, and should hear of both at once. */
    private void checkSightAndIssuer(SourceColumn version) throws SQLException {
        try {
            session.dialect().requireSightOfWriters(session.connection(), spec.mode());
        } catch (InvalidSource blind) {
            String hazard = issuer(version).hazard();
            throw hazard == null
                    ? blind
                    : new InvalidSource(
                            blind.setting(),
                            blind.getMessage() + ". Also, the column " + version.name() + " " + hazard);
        }
        var unused = safeIssuer(version);
    }

    private void checkKeyBound(String setting, @Nullable String bound) throws SQLException {
        if (bound == null) {
            return;
        }
        SourceColumn key = table.key().get(0);
        try {
            exists(Sql.compare(table.reference(key), "=", new Sql.Value(key, bound)));
        } catch (SQLException | IllegalArgumentException e) {
            if (e instanceof SQLException error && table.dialect().classify(error) == Fault.PASSING) {
                throw error;
            }
            throw new InvalidSource(
                    setting, "'" + bound + "' is no value of the column " + key.name() + ", of type " + key.type());
        }
    }

    private void checkVersionType(SourceColumn version) {
        Mode fitting = switch (version.kind()) {
            case EXACT -> version.scale() == 0 ? Mode.INCREMENTING : null;
            case TIMESTAMP, TIMESTAMPTZ -> Mode.TIMESTAMP;
            case ROWVERSION -> Mode.ROWVERSION;
            default -> null;
        };
        if (fitting != spec.mode()) {
            throw new InvalidSource(
                    SourceSpec.VERSION_COLUMN,
                    "mode " + spec.mode() + " cannot use the column " + version.name() + ", of type " + version.type()
                            + (fitting == null
                                    ? "; set version.column to a whole number, a timestamp or a rowversion"
                                    : "; use mode " + fitting));
        }
        if (version.kind() == Kind.TIMESTAMP && spec.versioning().zone() == null) {
            throw new InvalidSource(
                    SourceSpec.VERSION_ZONE,
                    "the column " + version.name() + " has no time zone; set version.zone to the one in which it is"
                            + " written, such as UTC or Europe/Oslo");
        }
    }

    /** Where the versions come from, unless the settings waive that. */
    private VersionIssuer issuer(SourceColumn version) throws SQLException {
        return (!spec.versioning().validate() || version.base() == null || version.kind() == Kind.ROWVERSION)
                ? VersionIssuer.UNKNOWN
                : session.dialect().versionIssuer(session.connection(), version.base());
    }

    VersionIssuer safeIssuer(SourceColumn version) throws SQLException {
        VersionIssuer issuer = issuer(version);
        if (issuer.hazard() != null) {
            throw new InvalidSource(
                    SourceSpec.VERSION_COLUMN,
                    "rows could be missed, because the column " + version.name() + " " + issuer.hazard()
                            + ". If its values are safe all the same, set validate.version=false.");
        }
        return issuer;
    }

    /** No comparison finds a null, so such a row would be passed over in silence. */
    void requireNoNulls(List<SourceColumn> columns) throws SQLException {
        for (SourceColumn column : columns) {
            // An outer join brings nulls into a column that the catalogue calls NOT NULL.
            boolean possible = column.nullable() || spec.relation().isQuery();
            if (possible && exists(Sql.of(table.reference(column) + " IS NULL"))) {
                throw nullIn(column, table);
            }
        }
    }

    static InvalidSource nullIn(SourceColumn column, SourceTable table) {
        return new InvalidSource(
                table.key().contains(column) ? SourceSpec.KEY_COLUMN : SourceSpec.VERSION_COLUMN,
                "a row has no value in the column " + column.name() + ", and so would never be read; give it one, or"
                        + " leave such rows out with a query");
    }

    private boolean exists(Sql condition) throws SQLException {
        String select = session.dialect().first(1, "1", "FROM " + table.from() + " WHERE " + condition.text());
        return session.query(new Sql(select, condition.values()), ResultSet::next);
    }
}
