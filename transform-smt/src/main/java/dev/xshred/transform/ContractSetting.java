package dev.xshred.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.contract.ContractSet;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigTransformer;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** A contract as the value of a connector's setting: a file's path, its JSON, or its JSON packed. */
public final class ContractSetting {
    /** The most bytes of JSON that a packed contract may hold. */
    public static final int LARGEST = 32 << 20;

    private static final String PACKED = "xz+base64:";
    private static final int LONGEST_PLAIN = 32 << 10;
    private static final int DICTIONARY_BYTES = 2 << 20;

    /** Enough for what the xz command makes by default. */
    private static final int UNPACKING_KILOBYTES = 16 << 10;

    /**
     * Caches unpacked contracts, because they are large and Connect validates a setting many times and in every task.
     */
    private static final Map<String, SoftReference<ContractSet>> UNPACKED = new HashMap<>();

    private ContractSetting() {}

    /** A value that needs no file. A short contract stays readable. */
    public static String of(ContractSet contract) {
        String json = contract.selfContainedJson();
        // A worker would take ${a:b} for a reference to a config provider.
        return json.length() <= LONGEST_PLAIN
                        && !ConfigTransformer.DEFAULT_PATTERN.matcher(json).find()
                ? json
                : pack(json);
    }

    /** @throws ContractException if it cannot be read or is wrong */
    public static ContractSet read(String value) {
        return value.startsWith(PACKED) ? readPacked(value) : Contracts.loadAll(value);
    }

    private static synchronized ContractSet readPacked(String value) {
        UNPACKED.values().removeIf(known -> known.refersTo(null));
        SoftReference<ContractSet> known = UNPACKED.get(value);
        ContractSet contract = known == null ? null : known.get();
        if (contract == null) {
            contract = Contracts.loadAll(unpack(value));
            UNPACKED.put(value, new SoftReference<>(contract));
        }
        return contract;
    }

    /** An inferred contract shrinks to a seventeenth with XZ, and only to a twelfth with gzip. */
    static String pack(String json) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try {
            LZMA2Options options = new LZMA2Options();
            options.setDictSize(DICTIONARY_BYTES);
            try (OutputStream out = new XZOutputStream(packed, options)) {
                out.write(json.getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return PACKED + Base64.getEncoder().encodeToString(packed.toByteArray());
    }

    private static String unpack(String value) {
        try (InputStream in = new XZInputStream(
                new ByteArrayInputStream(Base64.getMimeDecoder().decode(value.substring(PACKED.length()))),
                UNPACKING_KILOBYTES)) {
            byte[] content = in.readNBytes(LARGEST + 1);
            if (content.length > LARGEST) {
                throw new ContractException("the packed contract holds more than " + LARGEST + " bytes");
            }
            String json = new String(content, UTF_8);
            if (!Contracts.isJson(json)) {
                throw new ContractException("the packed contract holds no JSON");
            }
            return json;
        } catch (IOException | IllegalArgumentException e) {
            throw new ContractException("the packed contract is damaged or cut off; copy it whole, or deploy again");
        }
    }
}
