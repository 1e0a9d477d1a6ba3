package dev.xshred.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.FormatOneFiles;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The connector goes on from the offset that xshred 0.1.0 stored. */
class UpgradeTest extends ConnectorFixture {
    @BeforeEach
    void installSourceAndOffset() {
        database.execute("DROP TABLE docs", "CREATE TABLE docs (id text PRIMARY KEY, xml text, version bigserial)");
        FormatOneFiles.list("source.json", "docs").forEach(row -> FormatOneFiles.insert(database, "docs", row));
        database.execute("SELECT setval('docs_version_seq', 27)");
        set("xml.column", "xml", "mode", "incrementing", "version.column", "version");

        Map<String, Object> stored =
                FormatOneFiles.list("source.json", "offsets").get(0);
        URI server = URI.create(database.settings().url().substring("jdbc:".length()));
        String source = ((Map<?, ?>) stored.get("partition"))
                .get("source")
                .toString()
                .replace("{server}/{database}", server.getAuthority() + server.getPath() + "/" + database.schema());
        Map<String, Object> offset = new HashMap<>();
        ((Map<?, ?>) stored.get("offset")).forEach((name, value) -> offset.put((String) name, value));
        // The lineage names the server and the table, and any other one is rightly read from its start.
        restart(1);
        offset.put("lineage", poll(1).get(0).sourceOffset().get("lineage"));
        offsets.commit(List.of(new SourceRecord(Map.of("source", source), offset, "t", null, null)));
    }

    @Test
    void readsOnlyWhatHasChangedSince() {
        database.execute("INSERT INTO docs (id, xml) VALUES ('new', '<order/>')");

        restart(1);

        assertThat(keys(poll(1))).containsExactly("new");
    }

    @Test
    void stillNoticesThatItsLastVersionsBelongToOtherRows() {
        database.execute("UPDATE docs SET id = 'other ' || version, xml = '<order/>' WHERE version > 19");

        restart(1);

        assertThat(keys(poll(11))).contains("early", "good", "other 27");
    }
}
