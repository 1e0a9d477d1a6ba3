package dev.xshred.authoring.infer;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Allocates unique, unreserved names in one scope: a schema's tables, or a table's columns. */
public final class FreeNames {
    /** What PostgreSQL or SQL Server reserves, and the columns that PostgreSQL gives every table. */
    private static final Set<String> RESERVED = Set.of("""
            add all alter analyse analyze and any array as asc asymmetric authorization backup begin between binary both
            break browse bulk by cascade case cast check checkpoint close clustered cmax cmin coalesce collate collation
            column commit compute concurrently constraint contains containstable continue convert create cross ctid
            current current_catalog current_date current_role current_schema current_time current_timestamp current_user
            cursor database dbcc deallocate declare default deferrable delete deny desc disk distinct distributed do
            double drop dump else end errlvl escape except exec execute exists exit external false fetch file fillfactor
            for foreign freetext freetexttable freeze from full function goto grant group having holdlock identity
            identity_insert identitycol if ilike in index initially inner insert intersect into is isnull join key kill
            lateral leading left like limit lineno load localtime localtimestamp merge national natural nocheck
            nonclustered not notnull null nullif of off offset offsets on only open opendatasource openquery openrowset
            openxml option or order outer over overlaps percent pivot placing plan precision primary print proc procedure
            public raiserror read readtext reconfigure references replication restore restrict return returning revert
            revoke right rollback rowcount rowguidcol rule save schema securityaudit select semantickeyphrasetable
            semanticsimilaritydetailstable semanticsimilaritytable session_user set setuser shutdown similar some
            statistics symmetric system_user table tableoid tablesample textsize then to top trailing tran transaction
            trigger true truncate try_convert tsequal union unique unpivot update updatetext use user using values
            variadic varying verbose view waitfor when where while window with within writetext xmax xmin""".split("\\s+", -1));

    /** The ledger's and the catalog's names, and those that PostgreSQL gives a table's indexes. */
    private static final Pattern CLAIMED = Pattern.compile("(?:xshred|pg)_.*|.*_pkey");

    private final Set<String> taken;

    public FreeNames(Collection<String> taken) {
        this.taken = taken.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toCollection(HashSet::new));
    }

    static boolean isReserved(String name) {
        return RESERVED.contains(name) || CLAIMED.matcher(name).matches();
    }

    /** The first of the choices that is free, else the last with a number. Each is a list of steps. */
    public String take(List<List<String>> choices) {
        for (List<String> steps : choices) {
            String name = Words.name(steps, Words.MOST_BYTES);
            if (!isReserved(name) && taken.add(name)) {
                return name;
            }
        }
        for (int number = 2; ; number++) {
            String suffix = "_" + number;
            String name = Words.name(choices.get(choices.size() - 1), Words.MOST_BYTES - suffix.length() - 2) + suffix;
            String unclaimed = CLAIMED.matcher(name).matches() ? "x_" + name : name;
            if (taken.add(unclaimed)) {
                return unclaimed;
            }
        }
    }
}
