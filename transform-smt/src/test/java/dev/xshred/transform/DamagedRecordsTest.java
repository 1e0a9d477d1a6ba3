package dev.xshred.transform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.change.Change;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a producer has written, the transform books a rejection and throws nothing, in either chain. */
class DamagedRecordsTest {
    private static final String HEADER =
            "format=1&key=7&content=text&max_record_bytes=1000000&read_at=2024-03-05T10:00:00Z";
    private static final String ROW_SET =
            "{\"xshred_row_set\":1,\"op\":\"delete\",\"source_key\":\"7\",\"read_at\":\"2024-03-05T10:00:00Z\"}";

    private final Shredding shredding = new Shredding("note");

    private List<Change> inBothChains(String value, Headers headers) {
        byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
        return List.of(
                shredding.change(
                        new SinkRecord("t", 0, null, "7", null, bytes, 0, 1L, TimestampType.CREATE_TIME, headers)),
                shredding.change(new SourceRecord(Map.of(), Map.of(), "t", 0, null, "7", null, bytes, 1L, headers)));
    }

    private void assertUnreadable(String value, Headers headers, String cause) {
        assertThat(inBothChains(value, headers)).map(Shredding::reason).allSatisfy(reason -> {
            assertThat(reason.code()).isEqualTo(FindingCode.UNREADABLE_RECORD);
            assertThat(reason.message()).contains(cause).doesNotContain("secret");
        });
    }

    private static Headers header(String text) {
        return new ConnectHeaders().addString(DocumentHeader.NAME, text);
    }

    @Test
    void theUndamagedOnesAreRead() {
        assertThat(inBothChains(Shredding.XML, header(HEADER)))
                .map(Shredding::note)
                .containsOnly("é");
        assertThat(inBothChains(ROW_SET, new ConnectHeaders())).allMatch(Change.Delete.class::isInstance);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format=1             | format=2                | format
            2024-03-05T10:00:00Z | secret                  | read_at
            2024-03-05T10:00:00Z | ''                      | read_at
            content=text         | content=secret          | header
            1000000              | secret                  | header
            key=7                | key=%secret             | header
            key=7                | key                     | key
            key=7                | key=7&version_scheme=a  | version_position
            key=7                | key=7&refusal=limit     | reason
            """)
    void aDamagedHeaderIsARejection(String good, String bad, String cause) {
        assertUnreadable(Shredding.XML, header(HEADER.replace(good, bad)), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            :1,                  | :2,         | format 2
            2024-03-05T10:00:00Z | secret      | read_at
            delete               | secret      | op
            "delete"             | "reject","findings":[] | has no findings
            "delete"             | "upsert","key":"7","findings":[],"skipped":{},"xml_bytes":"-" | Base64
            "delete"             | "upsert","key":"7","findings":[],"skipped":{},"xml_bytes":7   | Base64
            source_key           | other       | source_key
            """)
    void aDamagedRowSetIsARejection(String good, String bad, String cause) {
        assertUnreadable(ROW_SET.replace(good, bad), new ConnectHeaders(), cause);
    }

    @Test
    void soIsARowSetThatIsNothingButAnotherFormat() {
        assertUnreadable("{\"xshred_row_set\":2}", new ConnectHeaders(), "format 2");
    }

    @Test
    void jsonThatWouldFillTheHeapIsNotReadAsJson() {
        assertThat(inBothChains("{\"a\":[" + "0,".repeat(7_000_000) + "0]}", new ConnectHeaders()))
                .map(Shredding::reason)
                .map(Finding::code)
                .containsOnly(FindingCode.MALFORMED);
    }
}
