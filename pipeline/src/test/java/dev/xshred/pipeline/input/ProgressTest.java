package dev.xshred.pipeline.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.xml.Decoding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgressTest {
    @Test
    void countsWhatIsDoneAndNotWhatIsRead(@TempDir Path folder) throws IOException {
        for (int i = 0; i < 4; i++) {
            Files.writeString(folder.resolve(i + ".xml"), "<a/>");
        }
        try (Inputs inputs = new FileSelection(
                        List.of(folder), FileNames.USUAL, null, null, InputStream.nullInputStream(), note -> {})
                .open(Limits.DEFAULT, Decoding.STANDARD)) {
            inputs.forEach(input -> {});
            await().untilAsserted(() -> assertThat(inputs.progress(1)).hasValue(0.25));
        }
    }
}
