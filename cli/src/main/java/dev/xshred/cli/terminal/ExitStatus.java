package dev.xshred.cli.terminal;

/** What every command returns. */
public final class ExitStatus {
    public static final int OK = 0;

    /** The command ran, and some documents were rejected or differ. */
    public static final int REJECTED_OR_DIFFERENT = 1;

    public static final int COULD_NOT_RUN = 2;

    private ExitStatus() {}
}
