package dev.xshred.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import org.junit.jupiter.api.Test;

class ProduceCommandTest {
    @Test
    void filesNeedAContract() {
        Run run = Run.xshred("produce", "--bootstrap-server", "", "--topic", "t", "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("give --contract");
    }
}
