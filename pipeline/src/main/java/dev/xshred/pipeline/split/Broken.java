package dev.xshred.pipeline.split;

import dev.xshred.engine.finding.FindingCode;

/** A record file is damaged so that the rest cannot be split. The message quotes no data. */
final class Broken extends Exception {
    private static final long serialVersionUID = 1L;

    private final String code;

    Broken(String message) {
        this(FindingCode.MALFORMED, message);
    }

    Broken(String code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    String code() {
        return code;
    }
}
