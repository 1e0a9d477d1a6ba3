package dev.xshred.transform;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Named values: a Struct, or the Map that stands for one in a record without a schema. */
sealed interface Fields permits Fields.OfStruct, Fields.OfMap, JsonRecords.Described {
    static @Nullable Fields of(@Nullable Object value) {
        if (value instanceof Fields fields) {
            return fields;
        }
        if (value instanceof Struct struct) {
            return new OfStruct(struct);
        }
        return value instanceof Map<?, ?> map ? new OfMap(map) : null;
    }

    List<String> names();

    boolean has(String name);

    /** Null for a null, never the field's default, and for a field that is not there. */
    @Nullable
    Object get(String name);

    @Nullable
    Schema schema(String name);

    /** The field's own name for a column that a user may have written in another letter case. */
    default @Nullable String find(String name) {
        if (has(name)) {
            return name;
        }
        List<String> alike = names().stream().filter(name::equalsIgnoreCase).toList();
        return alike.size() == 1 ? alike.get(0) : null;
    }

    default <T> T required(String name, Class<T> type) {
        Object value = get(name);
        if (!type.isInstance(value)) {
            throw misfit(name);
        }
        return type.cast(value);
    }

    default @Nullable String text(String name) {
        return get(name) == null ? null : required(name, String.class);
    }

    default Instant time(String name) {
        try {
            return Instant.parse(required(name, String.class));
        } catch (DateTimeException e) {
            throw misfit(name);
        }
    }

    default Fields nested(String name) {
        Fields nested = of(get(name));
        if (nested == null) {
            throw misfit(name);
        }
        return nested;
    }

    default List<Fields> list(String name) {
        List<Fields> list = new ArrayList<>();
        for (Object element : required(name, List.class)) {
            Fields fields = of(element);
            if (fields == null) {
                throw misfit(name);
            }
            list.add(fields);
        }
        return list;
    }

    private static UnreadableRecord misfit(String name) {
        return new UnreadableRecord("the record's field " + name + " is missing or of another type");
    }

    record OfStruct(Struct struct) implements Fields {
        @Override
        public List<String> names() {
            return struct.schema().fields().stream().map(Field::name).toList();
        }

        @Override
        public boolean has(String name) {
            return struct.schema().field(name) != null;
        }

        @Override
        public @Nullable Object get(String name) {
            return has(name) ? struct.getWithoutDefault(name) : null;
        }

        @Override
        public @Nullable Schema schema(String name) {
            return has(name) ? struct.schema().field(name).schema() : null;
        }
    }

    record OfMap(Map<?, ?> map) implements Fields {
        @Override
        public List<String> names() {
            return map.keySet().stream().map(String::valueOf).toList();
        }

        @Override
        public boolean has(String name) {
            return map.containsKey(name);
        }

        @Override
        public @Nullable Object get(String name) {
            return map.get(name);
        }

        @Override
        public @Nullable Schema schema(String name) {
            return null;
        }
    }
}
