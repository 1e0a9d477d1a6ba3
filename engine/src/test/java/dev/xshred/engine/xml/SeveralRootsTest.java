package dev.xshred.engine.xml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import org.junit.jupiter.api.Test;

class SeveralRootsTest {
    private static final Contract CONTRACT = Contracts.load("""
            {"xshred": 1, "root": "/a | /b[kind = 'x'] | /c", "tables": {"t": {"key": ["v", "w"], "columns": {
              "v": {"from": "deal/v", "type": "int"}, "w": {"from": "../*/w", "type": "int"}}}}}""");

    @Test
    void aPathIsKeptOnceHoweverManyNamesTheRootHas() {
        ReadPlace document = ContractReads.of(CONTRACT.members()).document();

        assertThat(document.children.values()).hasSize(3).noneMatch(root -> root.children.containsKey("deal"));
    }

    @Test
    void eachOfThemIsReadAndNoOther() {
        assertThat(shred("a", "y").key())
                .isNotNull()
                .isEqualTo(shred("b", "x").key())
                .contains("1", "2");
        assertThat(shred("c", "y").findings()).isEmpty();
        assertThat(shred("b", "y").findings()).map(Finding::code).containsExactly("wrong_root");
        assertThat(shred("d", "x").findings()).map(Finding::code).containsExactly("wrong_root");
    }

    /** Long enough to be pruned. */
    private static RowSet shred(String root, String kind) {
        String xml = "<%s><kind>%s</kind>%s<deal><v>1</v></deal><w>2</w></%1$s>"
                .formatted(root, kind, "<unread/>".repeat(5000));
        return new Shredder(CONTRACT, Limits.DEFAULT).shred(new Document("k", Xml.of(xml)));
    }
}
