package dev.xshred.engine.plan;

import static dev.xshred.engine.Shredding.contract;
import static dev.xshred.engine.Shredding.lines;
import static dev.xshred.engine.Shredding.shred;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Xml;
import org.junit.jupiter.api.Test;

class DocumentKeyTest {
    private static Contract keyedBy(String key) {
        return contract("{`xshred`:1,`root`:`/r`,`tables`:{`t`:{`key`:" + key
                + ",`columns`:{`a`:{`from`:`@a`,`type`:`text`},`b`:{`from`:`@b`,`type`:`text`}}}}}");
    }

    @Test
    void anEmptyKeyNamesNoDocument() {
        assertThat(lines(keyedBy("`a`"), "<r a=' ' b='x'/>")).containsExactly("rejected required at /r");
        assertThat(lines(keyedBy("[`a`,`b`]"), "<r a='' b=''/>")).containsExactly("rejected required at /r");
        assertThat(shred(keyedBy("`a`"), Xml.of("<r a=''/>")).key()).isNull();
    }

    @Test
    void aPartOfAKeyMayBeEmpty() {
        assertThat(shred(keyedBy("[`a`,`b`]"), Xml.of("<r a='' b='x'/>")).key()).isEqualTo("|x");
    }
}
