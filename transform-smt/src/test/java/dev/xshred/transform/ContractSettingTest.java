package dev.xshred.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContractSettingTest {
    private static Contract described(String description) {
        return Contracts.load("""
                {"xshred": 1, "description": "%s", "root": "/r",
                 "tables": {"t": {"key": "v", "columns": {"v": {"from": "v", "type": "int"}}}}}""".formatted(description));
    }

    @Test
    void aShortContractStaysReadable() {
        assertThat(ContractSetting.of(described("short")))
                .isEqualTo(described("short").json());
    }

    @Test
    void oneThatIsLongOrLooksLikeAReferenceIsPackedAndReadOnce() {
        for (String description : List.of("é😀".repeat(50_000), "costs ${env:HOME}")) {
            Contract contract = described(description);

            String value = ContractSetting.of(contract);

            assertThat(value).hasSizeLessThan(1000).doesNotContain("${");
            assertThat(ContractSetting.read(value).selfContainedJson()).isEqualTo(contract.json());
            assertThat(ContractSetting.read(value)).isSameAs(ContractSetting.read(value));
        }
    }

    @Test
    void aPackedValueThatIsNoContractIsRefused() {
        String whole = ContractSetting.pack(described("x").json());

        assertRefused(whole.substring(0, whole.length() / 2), "damaged or cut off");
        assertRefused(ContractSetting.pack("orders.json"), "holds no JSON");
        assertRefused(ContractSetting.pack("{" + " ".repeat(ContractSetting.LARGEST)), "holds more than");
    }

    private static void assertRefused(String value, String reason) {
        assertThatThrownBy(() -> ContractSetting.read(value))
                .isInstanceOf(ContractException.class)
                .hasMessageContaining(reason);
    }
}
