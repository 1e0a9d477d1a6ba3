package dev.xshred.authoring.check;

import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.reading.ContractReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Lists the contract edits that might remove one cause of rejection, best first. {@link Remedies} tests them. */
final class Candidates {
    private final Survey survey;
    private final JsonNode json;

    Candidates(Survey survey, JsonNode json) {
        this.survey = survey;
        this.json = json;
    }

    /** The changes in one list are alternatives. A list is tried only if nothing before it works. */
    List<List<Edit>> of(EditSubject subject, Finding first) {
        List<String> table = subject.table() == null ? List.of() : ContractDraft.placeOf(layout(subject));
        List<String> column = subject.column() == null ? table : below(table, "columns", subject.column());
        Misfits misfits = survey.misfits.get(subject);
        if (misfits != null) {
            return new ValueEdits(
                            column,
                            survey.mapping(subject),
                            misfits,
                            isKey(subject),
                            survey.destination
                                    .typeOf(String.valueOf(subject.table()), String.valueOf(subject.column()))
                                    .orElse(null))
                    .candidates();
        }
        List<Edit> edits = switch (subject.kind()) {
            case EditSubject.REQUIRED ->
                subject.column() == null ? requirement(first) : required(subject, table, column);
            case EditSubject.CHECK -> check(first, table);
            case "several_values" -> several(first, table, column);
            case FindingCode.DUPLICATE_KEY -> subject.table() == null ? List.of() : duplicate(subject, table);
            case FindingCode.KEY_TAKEN ->
                layout(subject).isRoot()
                        ? List.of()
                        : List.of(Edit.set(table, "on_taken", "skip", "leaves those rows out, each with a finding"));
            case FindingCode.WRONG_ROOT -> root(first);
            case FindingCode.UNREAD ->
                List.of(Edit.set(
                        List.of(),
                        ContractReader.IGNORE,
                        Stream.concat(survey.contract.ignored().all().stream(), survey.unread.stream())
                                .toList(),
                        "leaves their values out"));
            case FindingCode.SCHEMA ->
                List.of(Edit.remove(List.of(), "xsd", "turns schema validation off for all documents"));
            default -> List.of();
        };
        return edits.stream().map(List::of).toList();
    }

    private boolean isKey(EditSubject subject) {
        return layout(subject).key().contains(subject.column());
    }

    private Table layout(EditSubject subject) {
        return survey.contract.layout().table(String.valueOf(subject.table()));
    }

    private List<Edit> required(EditSubject subject, List<String> table, List<String> column) {
        List<Edit> edits = new ArrayList<>();
        mendedPaths(String.valueOf(subject.table()), String.valueOf(subject.column()))
                .forEach((path, mended) ->
                        rewrite(List.of(column, table), path, mended, "").ifPresent(edits::add));
        if (!isKey(subject)) {
            edits.add(Edit.set(column, "required", false, ""));
        } else if (layout(subject).isRoot()) {
            edits.add(Edit.set(
                            column,
                            "from",
                            "$key",
                            "keys every document by its source, and no longer stores this value")
                    .and("type", "text(400)"));
        } else {
            JsonNode old = Edit.at(json, table).path("keep_if");
            String condition = "\"" + String.valueOf(subject.column()).replace("\"", "\"\"") + "\" IS NOT NULL";
            String both = old.isString() ? "(" + old.stringValue() + ") AND " + condition : condition;
            edits.add(Edit.set(table, "keep_if", both, "drops the rows that lack it"));
        }
        return edits;
    }

    private Map<String, String> mendedPaths(String table, String use) {
        Map<String, String> mended = new LinkedHashMap<>();
        for (Probe probe : survey.probes.unmatched()) {
            String path = probe.table.equals(table) && probe.use.equals(use)
                    ? probe.miss().mended()
                    : null;
            if (path != null) {
                mended.put(probe.path.text(), path);
            }
        }
        return mended;
    }

    private List<Edit> requirement(Finding first) {
        List<String> others = survey.contract.required().stream()
                .map(path -> path.text())
                .filter(path -> !first.message().contains(" requires " + path + ", "))
                .toList();
        return List.of(Edit.set(List.of(), "require", others, "accepts documents that lack it"));
    }

    private List<Edit> check(Finding first, List<String> table) {
        return Stream.of(below(table, "checks"), List.of("checks"))
                .flatMap(place -> Edit.at(json, place).propertyNames().stream()
                        .filter(name -> first.message().contains("\"" + name + "\""))
                        .map(name -> Edit.remove(place, name, "if the check is wrong, and not the documents")))
                .toList();
    }

    private List<Edit> several(Finding first, List<String> table, List<String> column) {
        String path = first.message().substring(0, Math.max(0, first.message().lastIndexOf(" finds ")));
        String caution = "keeps only the first; a child table would keep them all";
        return rewrite(List.of(column, table, List.of()), path, "(" + path + ")[1]", caution).stream()
                .flatMap(edit ->
                        edit.place().equals(column) ? Stream.of(edit, edit.and("type", "text")) : Stream.of(edit))
                .toList();
    }

    private List<Edit> duplicate(EditSubject subject, List<String> table) {
        Table layout = layout(subject);
        List<String> inherited =
                layout.parent() == null ? List.of() : layout.parent().columns();
        List<String> wider = Stream.concat(inherited.stream(), layout.key().stream())
                .distinct()
                .toList();
        Edit first = Edit.set(
                table, "on_duplicate", "first", "drops the later rows; a key column from position() would keep them");
        return wider.size() > layout.key().size() ? List.of(Edit.set(table, "key", wider, ""), first) : List.of(first);
    }

    private List<Edit> root(Finding first) {
        String root = survey.contract.root().text();
        if (first.message().startsWith(root + " finds ")) {
            return List.of(Edit.set(
                    List.of(), "root", "(" + root + ")[1]", "keeps only the first; --split makes a document of each"));
        }
        List<String> roots = new ArrayList<>(mendedPaths("", "root").values());
        roots.add(root + " | " + String.join(" | ", survey.otherRoots));
        return roots.stream().map(path -> Edit.set(List.of(), "root", path, "")).toList();
    }

    /** Replaces the first occurrence of a path, alone or in an expression, in the first scope that contains it. */
    private Optional<Edit> rewrite(List<List<String>> scopes, String path, String replacement, String caution) {
        return scopes.stream()
                .flatMap(scope -> rewrites(scope, path, replacement, caution))
                .findFirst();
    }

    private Stream<Edit> rewrites(List<String> place, String path, String replacement, String caution) {
        JsonNode node = Edit.at(json, place);
        if (node.isArray()) {
            return IntStream.range(0, node.size())
                    .boxed()
                    .flatMap(i -> rewrites(below(place, i.toString()), path, replacement, caution));
        }
        return node.propertyStream().flatMap(member -> {
            String text = member.getValue().isString() ? member.getValue().stringValue() : null;
            if (text == null) {
                return rewrites(below(place, member.getKey()), path, replacement, caution);
            }
            boolean isPath = member.getKey().equals("from")
                    || (!place.isEmpty() && place.get(place.size() - 1).equals("columns"));
            String changed =
                    isPath && text.equals(path) ? replacement : text.replace("{" + path + "}", "{" + replacement + "}");
            return changed.equals(text)
                    ? Stream.empty()
                    : Stream.of(Edit.set(place, member.getKey(), changed, caution));
        });
    }

    private static List<String> below(List<String> place, String... keys) {
        return Stream.concat(place.stream(), Stream.of(keys)).toList();
    }
}
