package dev.xshred.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.source.SourceSpec;
import org.junit.jupiter.api.Test;

/** The source connector requires a version column in incrementing mode, and refuses one in full mode. */
class SourceSettingsTest {
    @Test
    void onlyAPollerThatFollowsChangesNamesAVersionColumn() {
        assertThat(Database.sourceSettings("unused", "incrementing")).containsEntry(SourceSpec.VERSION_COLUMN, "id");
        assertThat(Database.sourceSettings("unused", "full")).doesNotContainKey(SourceSpec.VERSION_COLUMN);
    }
}
