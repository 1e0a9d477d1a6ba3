package dev.xshred.database.dialect;

import dev.xshred.database.SetupException;

/** A source that cannot be read safely as it is set up. The message gives the remedy. */
public final class InvalidSource extends SetupException {
    private final String setting;

    public InvalidSource(String setting, String message) {
        super(message);
        this.setting = setting;
    }

    /** The setting at fault, by its name in the source connector. */
    public String setting() {
        return setting;
    }
}
