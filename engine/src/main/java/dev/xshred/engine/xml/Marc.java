package dev.xshred.engine.xml;

import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.marc4j.Constants;
import org.marc4j.MarcException;
import org.marc4j.MarcReader;
import org.marc4j.MarcStreamReader;
import org.marc4j.converter.impl.AnselToUnicode;
import org.marc4j.marc.ControlField;
import org.marc4j.marc.DataField;
import org.marc4j.marc.Subfield;

/** Reads binary MARC (ISO 2709) as MARCXML. */
public final class Marc {
    public static final byte END_OF_RECORD = 0x1D;
    public static final String NAMESPACE = Constants.MARCXML_NS_URI;

    private static final int LEADER_LENGTH = 24;
    private static final int DIRECTORY_ENTRY_LENGTH = 12;

    /** The 24-character record leader: record length, type codes, and the offset of the data. */
    private static final Pattern LEADER = Pattern.compile("\\d{5}[ -~]{5}[2 ]{2}\\d{5}[ -~]{7}");

    private static final int CODING_SCHEME = 9;

    private Marc() {}

    /** Whether it starts as a record does. */
    public static boolean isRecord(Xml xml) {
        return xml.length() >= LEADER_LENGTH
                && LEADER.matcher(
                                xml instanceof Xml.Bytes raw
                                        ? new String(raw.bytes(), 0, LEADER_LENGTH, StandardCharsets.ISO_8859_1)
                                        : ((Xml.Text) xml).text())
                        .lookingAt();
    }

    /**
     * One record gives a {@code record} element, and several a {@code collection}.
     *
     * @param encoding null for what each leader says: UTF-8 or MARC-8
     */
    static Xml asXml(Xml xml, @Nullable Charset encoding) {
        byte[] bytes = xml instanceof Xml.Bytes raw ? raw.bytes() : ((Xml.Text) xml).utf8();
        List<String> records = new ArrayList<>();
        for (int start = 0, end = 0; end < bytes.length; end++) {
            if (start == end && (bytes[end] == '\n' || bytes[end] == '\r' || bytes[end] == ' ')) {
                start++;
            } else if (bytes[end] == END_OF_RECORD || end == bytes.length - 1) {
                records.add(record(
                        Arrays.copyOfRange(bytes, start, end + 1),
                        xml instanceof Xml.Text ? StandardCharsets.UTF_8 : encoding));
                start = end + 1;
            }
        }
        String root =
                records.size() == 1 ? records.get(0) : "<collection>" + String.join("", records) + "</collection>";
        return Xml.of(root.replaceFirst(">", " xmlns=\"" + NAMESPACE + "\">"));
    }

    private static String record(byte[] bytes, @Nullable Charset encoding) {
        try {
            // Read as ISO-8859-1 and decode each value later, because marc4j would silently replace invalid bytes.
            MarcReader reader = new MarcStreamReader(new ByteArrayInputStream(bytes), "ISO-8859-1");
            org.marc4j.marc.Record record = reader.next();
            if (reader.hasNext()) {
                throw new MarcException("its length is not what its leader says");
            }
            // marc4j keeps only the last of several 001 fields.
            int listed = (record.getLeader().getBaseAddressOfData() - LEADER_LENGTH) / DIRECTORY_ENTRY_LENGTH;
            if (record.getVariableFields().size() != listed) {
                throw new UnreadableXml(
                        FindingCode.MALFORMED, "the MARC record repeats its control number, 001, or has a field 000");
            }
            Charset charset = encoding != null ? encoding : bytes[CODING_SCHEME] == 'a' ? StandardCharsets.UTF_8 : null;
            record.getLeader().setCharCodingScheme('a');
            StringBuilder xml = new StringBuilder(
                    "<record><leader>" + Entities.escape(record.getLeader().marshal()) + "</leader>");
            for (ControlField field : record.getControlFields()) {
                xml.append("<controlfield tag=\"%s\">%s</controlfield>"
                        .formatted(Entities.escape(field.getTag()), value(field.getData(), charset)));
            }
            for (DataField field : record.getDataFields()) {
                xml.append("<datafield tag=\"" + Entities.escape(field.getTag()) + "\" ind1=\""
                        + Entities.escape(field.getIndicator1()) + "\" ind2=\"" + Entities.escape(field.getIndicator2())
                        + "\">");
                for (Subfield part : field.getSubfields()) {
                    xml.append("<subfield code=\"" + Entities.escape(part.getCode()) + "\">"
                            + value(part.getData(), charset) + "</subfield>");
                }
                xml.append("</datafield>");
            }
            return xml.append("</record>").toString();
        } catch (CharacterCodingException e) {
            throw new UnreadableXml(
                    FindingCode.MALFORMED,
                    "the MARC record's bytes are not valid in its encoding; the contract's \"encoding\" can name another");
        } catch (UnreadableXml e) {
            throw e;
        } catch (RuntimeException e) {
            throw new UnreadableXml(new Finding(
                    FindingCode.MALFORMED, null, null, null, "the MARC record is damaged or cut off", e.getMessage()));
        }
    }

    /** @param charset null for MARC-8 */
    private static String value(String bytes, @Nullable Charset charset) throws CharacterCodingException {
        if (charset != null) {
            return Entities.escape(charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes.getBytes(StandardCharsets.ISO_8859_1)))
                    .toString());
        }
        if (bytes.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '&')) {
            return Entities.escape(bytes);
        }
        List<String> faults = new ArrayList<>();
        AnselToUnicode marc8 = new AnselToUnicode((severity, message) -> faults.add(message));
        marc8.setTranslateNCR(true);
        String text = marc8.convert(bytes);
        if (!faults.isEmpty()) {
            throw new CharacterCodingException();
        }
        return Entities.escape(text);
    }
}
