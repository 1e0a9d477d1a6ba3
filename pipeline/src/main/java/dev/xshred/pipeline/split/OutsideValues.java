package dev.xshred.pipeline.split;

import dev.xshred.engine.finding.FindingCode;
import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the values outside a file's records. It hands the carried ones to the records, and counts the rest. */
final class OutsideValues {
    /** The latest value of one carry. */
    private static final class Slot {
        final Carry carry;

        @Nullable
        String value;
        /** The elements from the root down to the value's. */
        List<Piece.Tag> place = List.of();

        String path = "";
        boolean isUsed;
        /** The raw content of the value's element, while that is open. */
        @Nullable
        ByteArrayOutputStream content;
        /** The elements around the last record that got no value. */
        List<Piece.Tag> aroundEmpty = List.of();

        Slot(Carry carry) {
            this.carry = carry;
        }
    }

    private final List<Slot> slots;
    private final Envelope envelope;
    private final LeftOutside left;
    private final int mostBytes;
    private boolean isTextCounted;
    private long lastRecordOffset = -1;

    OutsideValues(List<Carry> carries, Envelope envelope, LeftOutside left, int mostBytes) {
        this.slots = carries.stream().map(Slot::new).toList();
        this.envelope = envelope;
        this.left = left;
        this.mostBytes = mostBytes;
    }

    /** Call once the envelope has entered the element. */
    void entered(Piece.Tag tag) throws Broken {
        isTextCounted = false;
        Set<String> attributes = Envelope.valueAttributes(tag.markup());
        List<String> names = envelope.names();
        for (Slot slot : slots) {
            // A new <day> or <header> that lacks the value must not get that of the one before.
            if (names.size() == 1 || commonNames(slot.place, envelope.tags()) == names.size()) {
                drop(slot);
            }
        }
        Set<String> carried = new HashSet<>();
        for (Slot slot : slots) {
            for (Carry.Place place : slot.carry.places()) {
                if (place.element().matches(names)) {
                    take(slot, place.attribute(), attributes, carried);
                }
            }
        }
        attributes.stream()
                .filter(name -> !carried.contains(name))
                .forEach(name -> left.add(envelope.path() + "/@" + name));
    }

    private void take(Slot slot, @Nullable String wanted, Set<String> attributes, Set<String> carried) throws Broken {
        String attribute = wanted == null
                ? null
                : attributes.stream()
                        .filter(name -> name.equals(wanted) || name.endsWith(":" + wanted))
                        .min(Comparator.comparingInt(String::length))
                        .orElse(null);
        if (wanted != null && attribute == null) {
            return;
        }
        drop(slot);
        slot.place = List.copyOf(envelope.tags());
        slot.path = envelope.path() + (attribute == null ? "" : "/@" + attribute);
        if (attribute == null) {
            slot.content = new ByteArrayOutputStream();
        } else {
            slot.value = envelope.attribute(attribute);
            carried.add(attribute);
        }
    }

    private void drop(Slot slot) {
        if (slot.value != null && !slot.isUsed && !slot.value.isBlank()) {
            left.add(slot.path);
        }
        slot.value = null;
        slot.content = null;
        slot.isUsed = false;
        slot.place = List.of();
    }

    /** Character data as the file has it: one byte of a text, or a whole CDATA section. */
    void text(byte[] raw, boolean isBlank) throws Broken {
        boolean isCarried = false;
        for (Slot slot : slots) {
            if (slot.content != null) {
                if (slot.content.size() > mostBytes - raw.length) {
                    throw new Broken(
                            FindingCode.LIMIT,
                            "the value for --carry " + slot.carry.name() + " is larger than the limit of " + mostBytes
                                    + " bytes");
                }
                slot.content.writeBytes(raw);
                isCarried = true;
            }
        }
        if (!isBlank && !isCarried && !isTextCounted) {
            left.add(envelope.path());
            isTextCounted = true;
        }
    }

    /**
     * Call before the envelope leaves the element.
     *
     * @return a carry whose value has come too late for the records in this element
     */
    Optional<Carry> leaving() throws Broken {
        isTextCounted = false;
        Optional<Carry> late = Optional.empty();
        int depth = envelope.depth();
        for (Slot slot : slots) {
            if (slot.content != null && slot.place.size() == depth) {
                slot.value = envelope.text(Utf8Stream.decode(slot.content.toByteArray()));
                slot.content = null;
            }
            if (slot.value != null
                    && !slot.isUsed
                    && commonNames(slot.place, slot.aroundEmpty) == depth
                    && slot.place.get(depth - 1).equals(slot.aroundEmpty.get(depth - 1))) {
                late = Optional.of(slot.carry);
            }
            // A value inside an element that has records applies only to those, and not to later records.
            if (depth == 1
                    || (lastRecordOffset > envelope.tags().get(depth - 1).offset()
                            && slot.place.size() >= depth
                            && slot.place.get(depth - 1).equals(envelope.tags().get(depth - 1)))) {
                drop(slot);
            }
        }
        return late;
    }

    /** For the record that starts at this offset. */
    Map<String, @Nullable String> carried(long offset) throws Broken {
        lastRecordOffset = offset;
        Map<String, @Nullable String> values = slots.isEmpty() ? Map.of() : new LinkedHashMap<>();
        for (Slot slot : slots) {
            if (slot.content != null) {
                throw new Broken("--carry " + slot.carry
                        + " names an element that holds records; name one of its attributes or children");
            }
            values.put(slot.carry.name(), slot.value);
            slot.isUsed = slot.value != null;
            slot.aroundEmpty = slot.isUsed ? List.of() : List.copyOf(envelope.tags());
        }
        return values;
    }

    private static int commonNames(List<Piece.Tag> one, List<Piece.Tag> other) {
        int common = 0;
        while (common < Math.min(one.size(), other.size())
                && one.get(common).name().equals(other.get(common).name())) {
            common++;
        }
        return common;
    }
}
