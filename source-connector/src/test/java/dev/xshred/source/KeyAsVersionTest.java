package dev.xshred.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In xshred 0.1.0, incrementing mode followed the key if no version column was named. */
class KeyAsVersionTest extends ConnectorFixture {
    @BeforeEach
    void followTheKey() {
        insert(1, 4);
        set("mode", "incrementing", "version.column", "id", "validate.version", "false");
    }

    /** As 0.1.0 spells it. */
    private void storeOffsetAfterTwo(String version) {
        String source = "database=" + database.settings().database() + " table=docs key=id xml=doc mode=incrementing"
                + version + " task=1/1";
        Map<String, Object> offset =
                Map.of("format", 1L, "version", "2", "complete", true, "run_started", "2024-03-05T16:00:00Z");
        offsets.commit(List.of(new SourceRecord(Map.of("source", source), offset, "t", null, null)));
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "'', 2", "' version=id', 1"})
    void goesOnFromTheOffsetWhetherItNamesTheKeyOrNot(String version, int tasks) {
        storeOffsetAfterTwo(version);

        restart(tasks);

        assertThat(keys(poll(2))).containsExactlyInAnyOrder("3", "4");
    }

    @Test
    void leavesThatOffsetBehindOnceItHasStoredOne() {
        storeOffsetAfterTwo("");
        restart(1);
        offsets.commit(poll(2));
        insert(5, 5);

        restart(1);

        assertThat(keys(poll(1))).containsExactly("5");
    }

    @Test
    void anotherVersionColumnStartsAfresh() {
        storeOffsetAfterTwo("");
        set("version.column", "version");

        restart(1);

        assertThat(keys(poll(1))).containsExactly("1", "2", "3", "4");
    }
}
