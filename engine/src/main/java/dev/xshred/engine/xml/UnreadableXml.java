package dev.xshred.engine.xml;

import dev.xshred.engine.finding.Finding;

/** A document that is blank, not well-formed, past a limit, or refused by the stylesheet. */
public final class UnreadableXml extends RuntimeException {

    private final transient Finding finding;

    public UnreadableXml(String code, String message) {
        this(Finding.of(code, message));
    }

    public UnreadableXml(Finding finding) {
        super(finding.message(), null, false, false);
        this.finding = finding;
    }

    public Finding finding() {
        return finding;
    }
}
