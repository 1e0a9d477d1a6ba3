package dev.xshred.pipeline.produce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.InputKind;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class KeyChooserTest {
    private static KeyChooser withColumn(String source) {
        String json = "{`xshred`:1,`root`:`/r`,`tables`:{`t`:{`key`:`k`,`columns`:{`k`:{`from`:`@k`,`type`:`int`},"
                + "`v`:{" + source + ",`type`:`text`}}}}}";
        return new KeyChooser(Contracts.load(json.replace('`', '"')), Limits.DEFAULT);
    }

    private static String send(KeyChooser keys, String name, String xml) {
        var input = new Input(name, new Document(name, Xml.of(xml)), null, InputKind.FILE, null, Instant.EPOCH);
        KeyChooser.Keyed record = keys.unlessRepeated(keys.of(input));
        Finding refusal = record.input().refusal();
        return record.key() + (refusal == null ? "" : " " + refusal.code());
    }

    @Test
    void aSecondFileNeverReplacesTheFirst() {
        KeyChooser keys = withColumn("`from`:`@v`");

        assertThat(send(keys, "a.xml", "<r k='7'/>")).isEqualTo("7");
        assertThat(send(keys, "b.xml", "<r k='07'/>")).isEqualTo("b.xml duplicate_key");
        assertThat(send(keys, "c.xml", "<r")).isEqualTo("c.xml");
    }

    @Test
    void aContractThatReadsTheFilesNameGetsItAtTheSink() {
        KeyChooser keys = withColumn("`expr`:`UPPER({$key})`");

        assertThat(send(keys, "a.xml", "<r k='7'/>")).isEqualTo("a.xml");
        assertThat(send(keys, "a.xml", "<r k='8'/>")).isEqualTo("a.xml (again) duplicate_key");
    }
}
