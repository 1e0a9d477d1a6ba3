package dev.xshred.authoring.check;

import dev.xshred.authoring.ExactNumbers;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.TypeNames;
import dev.xshred.engine.value.BinaryEncoding;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Notation;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.Texts;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;

/** Candidate edits that make a column accept the values that it rejected. Lossless edits come first. */
final class ValueEdits {
    private static final List<Integer> LENGTHS = List.of(10, 20, 50, 100, 255, 400, 1_000, 4_000);
    private static final List<String> PLACEHOLDERS =
            List.of("N/A", "NA", "null", "none", "nil", "unknown", "TBD", "-", "--", "?", "0000-00-00");
    private static final List<String> DATE_LOCALES =
            List.of("en-US", "en-GB", "de-DE", "fr-FR", "es-ES", "it-IT", "nl-NL");
    private static final List<String> FORMATS =
            List.of("M/d/yy", "d/M/yy", "d.M.yy", "d MMM yy", "d-MMM-yy", "MMddyyyy", "ddMMyyyy", "yyMMdd", "ddMMyy");
    private static final List<String> UNREADABLE = List.of(FindingCode.INVALID, FindingCode.AMBIGUOUS);
    private static final List<String> TWO_WAY_DATES = List.of("03/04/1980", "13/04/1980", "04/13/1980", "19800403");
    private static final List<String> TWO_WAY_NUMBERS = List.of("1,250", "1.250");
    private static final String IF_SO = "if that is how they are written";

    private final List<String> place;
    private final ColumnMapping column;
    private final ColumnType type;
    private final Misfits misfits;
    private final boolean inKey;
    private final @Nullable ColumnType real;

    /** @param real the type of the target's column, if there is one */
    ValueEdits(List<String> place, ColumnMapping column, Misfits misfits, boolean inKey, @Nullable ColumnType real) {
        this.real = real;
        this.place = place;
        this.column = column;
        this.type = column.column().type();
        this.misfits = misfits;
        this.inKey = inKey;
    }

    /** Best first. The changes in one list are alternatives, of which only the user knows the right one. */
    List<List<Edit>> candidates() {
        if (misfits.codes.contains(FindingCode.UNKNOWN_CODE) && column.lookup() != null) {
            String caution = "loses the codes; to keep them, add them to lookups."
                    + column.lookup().name();
            return List.of(List.of(Edit.set(place, "fallback", JsonNodeFactory.instance.nullNode(), caution)));
        }
        if (misfits.codes.equals(Set.of(FindingCode.UNKNOWN_CODE))) {
            // A shared table lacks the row, which no type mends.
            return List.of();
        }
        List<List<Edit>> candidates = new ArrayList<>(ofTheSameKind());
        boolean isText = type.kind() == Kind.TEXT;
        String caution = isText ? "" : "keeps the values as written, but as text instead of " + type;
        candidates.add(List.of(Edit.set(place, "type", isText || inKey ? text() : "text", caution)));
        List<Edit> losing = new ArrayList<>(List.of(
                isText
                        ? Edit.set(place, "on_too_long", "truncate", "cuts the text, and records it as a finding")
                        : Edit.set(place, "round", true, "rounds the values")));
        if (column.unsaid() != null) {
            losing.add(
                    Edit.set(place, "on_invalid", "default", "stores the default, and records the value as a finding"));
        }
        losing.add(Edit.set(place, "on_invalid", "null", "stores null, and records the value as a finding"));
        losing.forEach(edit -> candidates.add(
                List.of(asTheTargets().map(wider -> wider.and(edit)).orElse(edit))));
        return candidates;
    }

    /** The target's type, where that holds more than the contract's. */
    private Optional<Edit> asTheTargets() {
        if (real == null || real.equals(type) || (real.kind() == Kind.DECIMAL && real.precision() == 0)) {
            return Optional.empty();
        }
        boolean isWider = real.kind() == type.kind()
                && (real.precision() == 0
                        ? type.kind() == Kind.TEXT || real.scale() > type.scale()
                        : type.precision() > 0
                                && real.scale() >= type.scale()
                                && real.precision() - real.scale() >= type.precision() - type.scale());
        return isWider ? Optional.of(Edit.set(place, "type", real, "")) : Optional.empty();
    }

    /** A column may have several problems, and one can hide another, so combinations of edits are tried too. */
    private List<List<Edit>> ofTheSameKind() {
        if (!isUnreadable()) {
            return Stream.concat(asTheTargets().stream(), wider().stream())
                    .map(List::of)
                    .toList();
        }
        List<List<Edit>> candidates = new ArrayList<>();
        if (type.kind() == Kind.TIMESTAMPTZ) {
            candidates.add(
                    List.of(Edit.set(place, "zone", "UTC", "assumes UTC; name the zone in which they were written")));
        }
        List<Edit> readings = readings();
        candidates.addAll(
                candidates.stream().map(zone -> each(readings, zone.get(0))).toList());
        candidates.add(Math.min(1, candidates.size()), readings);
        return alsoWith(alsoWith(candidates, cleaned()), wider());
    }

    /** The candidates, and then for each further change: that alone, and each candidate with it. */
    private static List<List<Edit>> alsoWith(List<List<Edit>> candidates, List<Edit> further) {
        List<List<Edit>> all = new ArrayList<>(candidates);
        for (Edit edit : further) {
            all.add(List.of(edit));
            candidates.forEach(alternatives -> all.add(each(alternatives, edit)));
        }
        return all;
    }

    private static List<Edit> each(List<Edit> alternatives, Edit further) {
        return alternatives.stream().map(edit -> edit.and(further)).toList();
    }

    /** Ways to read the values as the column's own type. */
    private List<Edit> readings() {
        List<Edit> edits = new ArrayList<>();
        boolean isTime = isTime();
        for (String tag : isTime ? DATE_LOCALES : List.of("en-US", "de-DE")) {
            if (reads(Locale.forLanguageTag(tag), List.of())) {
                List<String> all = Stream.concat(
                                column.conversion().notation().locales().stream()
                                        .map(Locale::toLanguageTag),
                                Stream.of(tag))
                        .toList();
                if (all.size() > 1) {
                    edits.add(Edit.set(place, "locale", all, IF_SO + "; each gets a finding"));
                }
                edits.add(Edit.set(
                        place, "locale", tag, caution(new Notation(Locale.forLanguageTag(tag), List.of(), null))));
            }
        }
        for (String format : isTime ? FORMATS : List.<String>of()) {
            Stream.of(format, format + "[ H:mm[:ss]]")
                    .filter(pattern -> reads(null, List.of(pattern)))
                    .limit(1)
                    .forEach(pattern -> edits.add(Edit.set(
                            place, "formats", List.of(pattern), caution(new Notation(null, List.of(pattern), null)))));
        }
        if (type.kind() == Kind.BINARY) {
            Stream.of("base64", "hex").forEach(encoding -> edits.add(Edit.set(place, "encoding", encoding, IF_SO)));
        }
        return edits;
    }

    /**
     * Warns if the other notation would change accepted values. It tests fixed examples, because the documents may
     * happen to contain no ambiguous value.
     */
    private String caution(Notation other) {
        Notation own = column.conversion().notation();
        for (String text : isTime() ? TWO_WAY_DATES : TWO_WAY_NUMBERS) {
            String before = reading(text, own);
            String after = reading(text, other);
            if (before != null && !before.equals(after)) {
                return IF_SO + "; it also changes values that are accepted now: " + text + " would "
                        + (after == null ? "be rejected" : "be " + after + ", not " + before);
            }
        }
        return IF_SO;
    }

    private @Nullable String reading(String text, Notation notation) {
        try {
            return Spelling.of(isTime() ? notation.time(text) : notation.number(text));
        } catch (InvalidValue unreadable) {
            return null;
        }
    }

    private boolean isTime() {
        return type.kind().hasTime() || type.kind() == Kind.DATE;
    }

    private boolean isUnreadable() {
        return misfits.codes.stream().anyMatch(UNREADABLE::contains);
    }

    /** A cheap filter that saves trials. It ignores errors that another edit could fix. */
    private boolean reads(@Nullable Locale locale, List<String> formats) {
        Notation notation = new Notation(locale, formats, ZoneOffset.UTC);
        Conversion conversion =
                new Conversion(type, notation, column.conversion().excess(), BinaryEncoding.EITHER);
        List<String> values = misfits.samples.stream()
                .filter(value -> PLACEHOLDERS.stream().noneMatch(value::equalsIgnoreCase))
                .toList();
        for (String value : values) {
            try {
                conversion.apply(isAmount() ? Cleaning.NUMBER.apply(value) : value);
            } catch (InvalidValue fault) {
                if (UNREADABLE.contains(fault.code())) {
                    return false;
                }
            }
        }
        return !values.isEmpty();
    }

    private boolean isAmount() {
        return type.kind() == Kind.DECIMAL || type.kind() == Kind.DOUBLE;
    }

    private List<Edit> cleaned() {
        List<String> placeholders = PLACEHOLDERS.stream()
                .filter(word -> misfits.samples.stream().anyMatch(word::equalsIgnoreCase))
                .toList();
        List<Edit> edits = new ArrayList<>();
        if (!placeholders.isEmpty()) {
            List<String> words = Stream.concat(column.nullIf().stream(), placeholders.stream())
                    .toList();
            edits.add(Edit.set(place, "null_if", words, "stores null for these"));
        }
        if (isAmount()
                && column.cleaning().isEmpty()
                && misfits.samples.stream()
                        .allMatch(value ->
                                Texts.hasDigit(value) || placeholders.stream().anyMatch(value::equalsIgnoreCase))) {
            Edit clean = Edit.set(place, "clean", "number", "drops the text around the number, such as its unit");
            edits.add(edits.isEmpty() ? clean : edits.get(0).and(clean));
        }
        return edits;
    }

    private List<Edit> wider() {
        if (type.kind() == Kind.DATE) {
            return List.of(Edit.set(place, "type", "timestamp", ""));
        }
        if (type.kind().hasTime()) {
            return finer();
        }
        if (type.kind().isInteger() && misfits.scale == 0 && misfits.wholeDigits <= 18) {
            return List.of(Edit.set(place, "type", misfits.wholeDigits <= 9 ? "int" : "bigint", ""));
        }
        int held = ExactNumbers.wholeDigits(type);
        int scale = Math.max(type.scale(), misfits.scale);
        int precision = scale
                + (misfits.codes.contains(FindingCode.OUT_OF_RANGE) || misfits.wholeDigits > held
                        ? Math.max(held + 1, misfits.wholeDigits + 2)
                        : held);
        return held < 0 || precision > Math.max(ExactNumbers.MOST_DIGITS, type.precision())
                ? List.of()
                : List.of(Edit.set(place, "type", ColumnType.decimal(precision, scale), ""));
    }

    private List<Edit> finer() {
        List<Edit> edits = new ArrayList<>();
        if (type.scale() < ColumnType.DEFAULT_TIME_SCALE) {
            edits.add(Edit.set(place, "type", ColumnType.of(type.kind()), ""));
        }
        if (type.scale() < TypeNames.MOST_TIME_DIGITS) {
            edits.add(Edit.set(
                    place,
                    "type",
                    new ColumnType(type.kind(), 0, TypeNames.MOST_TIME_DIGITS),
                    "PostgreSQL holds only six digits of a second, so for it set \"round\": true instead of the type"));
        }
        edits.add(Edit.set(place, "round", true, "rounds the fraction of a second"));
        return edits;
    }

    /**
     * A text type with room for longer values. A key needs a length, because SQL Server cannot index unbounded text.
     */
    private String text() {
        int least = type.kind() == Kind.TEXT ? misfits.longest + misfits.longest / 4 : Math.max(misfits.longest, 100);
        return LENGTHS.stream()
                .filter(length -> length >= least)
                .findFirst()
                .map(length -> "text(" + length + ")")
                .orElse("text");
    }
}
