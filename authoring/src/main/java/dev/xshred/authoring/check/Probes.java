package dev.xshred.authoring.check;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.RowTemplate;
import dev.xshred.engine.contract.Selector;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.ChoiceName;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.Scope;
import dev.xshred.engine.plan.Trace;
import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries every path of a contract from each element that it can start from, to learn which never find anything. */
final class Probes {
    private final Probe root;
    private final List<Probe> all = new ArrayList<>();
    private final IdentityHashMap<RowTemplate, List<Probe>> fromOwnRows = new IdentityHashMap<>();
    private final Map<String, List<Chooser>> fromKeptRows = new HashMap<>();

    /** A selector: its candidates, and the paths that start from each of them. */
    private record Chooser(Probe from, List<Probe> inside) {}

    Probes(Contract contract) {
        root = new Probe("", "root", contract.root());
        all.add(root);
        for (TableMapping mapping : contract.tables()) {
            Table table = mapping.table();
            Map<List<String>, Probe> shared = new LinkedHashMap<>();
            ProbeMaker maker = (use, path) ->
                    shared.computeIfAbsent(List.of(use, path.text()), unused -> new Probe(table.name(), use, path));
            mapping.choices()
                    .forEach(choice -> choose(
                            table.name(), choice.selector(), "$" + choice.name().name(), maker));
            for (RowTemplate template : mapping.templates()) {
                if (table.parent() != null) {
                    choose(table.parent().table(), template.rows(), "rows", maker);
                }
                fromOwnRows.put(template, of(template, maker));
            }
            if (mapping.recursion() != null) {
                choose(table.name(), mapping.recursion().rows(), "recursive", maker);
            }
            all.addAll(shared.values());
        }
    }

    private interface ProbeMaker {
        Probe probe(String use, Path path);

        default List<Probe> probes(String use, Stream<@Nullable Expression> expressions) {
            return expressions
                    .flatMap(expression -> expression == null ? Stream.empty() : expression.paths().stream())
                    .map(path -> probe(use, path))
                    .toList();
        }
    }

    private static List<Probe> of(RowTemplate template, ProbeMaker maker) {
        List<Probe> probes = new ArrayList<>();
        for (ColumnMapping column : template.columns()) {
            if (column.source() instanceof ValueSource.FromPath from) {
                probes.add(maker.probe(column.column().name(), from.path()));
            } else if (column.source() instanceof ValueSource.Computed computed) {
                probes.addAll(maker.probes(column.column().name(), Stream.of(computed.expression())));
            }
        }
        Set<String> ofColumns = probes.stream().map(probe -> probe.path.text()).collect(Collectors.toSet());
        template.keepIf().stream()
                .flatMap(condition -> condition.paths().stream())
                .filter(path -> !ofColumns.contains(path.text()))
                .forEach(path -> probes.add(maker.probe("keep_if", path)));
        return probes;
    }

    private void choose(String fromTable, Selector selector, String use, ProbeMaker maker) {
        Expression priority =
                selector.priority() == null ? null : selector.priority().by();
        fromKeptRows
                .computeIfAbsent(fromTable, unused -> new ArrayList<>())
                .add(new Chooser(
                        maker.probe(use, selector.from()),
                        maker.probes(use, Stream.of(selector.where(), selector.identity(), priority))));
    }

    void add(Node document, Trace trace, Function<Node, PathUsage> places) {
        root.tryFrom(document, new NoRow(), places);
        for (Trace.Attempt row : trace.tried()) {
            for (Probe probe : fromOwnRows.getOrDefault(row.template(), List.of())) {
                probe.tryFrom(row.node(), row.scope(), places);
            }
        }
        for (Trace.Attempt row : trace.kept()) {
            for (Chooser chooser : fromKeptRows.getOrDefault(row.table().table().name(), List.of())) {
                chooser.from().tryFrom(row.node(), row.scope(), places);
                if (!chooser.inside().stream().allMatch(Probe::hasMatched)) {
                    for (Node candidate : chooser.from().path.select(row.node(), row.scope())) {
                        chooser.inside().forEach(probe -> probe.tryFrom(candidate, row.scope(), places));
                    }
                }
            }
        }
    }

    /** In the contract's order. */
    List<Probe> unmatched() {
        return all.stream().filter(Probe::neverMatches).toList();
    }

    /** The scope of the contract's {@code root}, which is read before there is a row. */
    private static final class NoRow implements Scope {
        @Override
        public List<Node> chosen(ChoiceName choice) {
            return List.of();
        }

        @Override
        public @Nullable String key() {
            return null;
        }

        @Override
        public @Nullable String source(String column) {
            return null;
        }

        @Override
        public int position() {
            return 1;
        }
    }
}
