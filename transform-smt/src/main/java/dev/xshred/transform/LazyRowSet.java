package dev.xshred.transform;

import dev.xshred.engine.change.Change;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A row set that shreds its document, and builds its fields, on first use. Connect transforms a whole poll before the
 * sink sees any of it, so this lets the sink shred each document when it has the memory for it.
 *
 * <p>In a sink's chain nothing uses the fields, and the sink takes the change itself. Once a converter or another
 * transform has looked inside, it may have changed something, so from then on only the fields count.
 */
final class LazyRowSet extends Struct {
    private final RowSetFormat format;
    private final Supplier<Change> shredding;
    private final long recordBytes;
    private final long heapBytes;

    private @Nullable Struct fields;

    /** @param heapBytes an upper bound on the heap that shredding needs */
    LazyRowSet(RowSetFormat format, Supplier<Change> shredding, long recordBytes, long heapBytes) {
        super(format.schema());
        this.format = format;
        this.shredding = shredding;
        this.recordBytes = recordBytes;
        this.heapBytes = heapBytes;
    }

    RowSetFormat format() {
        return format;
    }

    long recordBytes() {
        return recordBytes;
    }

    long heapBytes() {
        return heapBytes;
    }

    /** Not cached, because the result would then stay in memory as long as the whole poll. */
    Change change() {
        return shredding.get();
    }

    synchronized boolean isUntouched() {
        return fields == null;
    }

    private synchronized Struct filled() {
        if (fields == null) {
            Struct struct = new Struct(schema());
            format.fill(struct, change());
            fields = struct;
        }
        return fields;
    }

    @Override
    public Byte getInt8(String name) {
        return filled().getInt8(name);
    }

    @Override
    public Short getInt16(String name) {
        return filled().getInt16(name);
    }

    @Override
    public Integer getInt32(String name) {
        return filled().getInt32(name);
    }

    @Override
    public Long getInt64(String name) {
        return filled().getInt64(name);
    }

    @Override
    public Float getFloat32(String name) {
        return filled().getFloat32(name);
    }

    @Override
    public Double getFloat64(String name) {
        return filled().getFloat64(name);
    }

    @Override
    public Boolean getBoolean(String name) {
        return filled().getBoolean(name);
    }

    @Override
    public String getString(String name) {
        return filled().getString(name);
    }

    @Override
    public byte[] getBytes(String name) {
        return filled().getBytes(name);
    }

    @Override
    public <T> List<T> getArray(String name) {
        return filled().getArray(name);
    }

    @Override
    public <K, V> Map<K, V> getMap(String name) {
        return filled().getMap(name);
    }

    @Override
    public Struct getStruct(String name) {
        return filled().getStruct(name);
    }

    @Override
    public Object getWithoutDefault(String name) {
        return filled().getWithoutDefault(name);
    }

    @Override
    public Object get(String name) {
        return filled().get(name);
    }

    @Override
    public Object get(Field field) {
        return filled().get(field);
    }

    @Override
    public Struct put(String name, @Nullable Object value) {
        filled().put(name, value);
        return this;
    }

    @Override
    public Struct put(Field field, @Nullable Object value) {
        filled().put(field, value);
        return this;
    }

    @Override
    public void validate() {
        filled().validate();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LazyRowSet rowSet && filled().equals(rowSet.filled());
    }

    @Override
    public int hashCode() {
        return filled().hashCode();
    }

    /** Holds no values, since the worker logs records. */
    @Override
    public String toString() {
        return "Row set";
    }
}
