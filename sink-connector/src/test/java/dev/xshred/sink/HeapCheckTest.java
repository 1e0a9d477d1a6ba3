package dev.xshred.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.load.Shop;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Limits;
import org.junit.jupiter.api.Test;

class HeapCheckTest {
    private static final long MEGABYTE = 1 << 20;

    private final Contract contract = Contracts.load(Shop.CONTRACT);

    @Test
    void theDefaultLimitsFit512MegabytesAndNot256() {
        assertThat(HeapCheck.refusal(contract, Limits.DEFAULT, 490 * MEGABYTE)).isEmpty();
        assertThat(HeapCheck.refusal(contract, Limits.DEFAULT, 256 * MEGABYTE).orElseThrow())
                .contains("33554432 bytes", "this worker has 256 MB", "max.document.bytes");
    }
}
