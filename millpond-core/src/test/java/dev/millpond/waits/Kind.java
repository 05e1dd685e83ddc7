package dev.millpond.waits;

/** The kinds of waitable. */
enum Kind {
    MANUAL_RESET,
    AUTO_RESET,
    PERMITS,
    STAGE,
    PROCESS,
    CHANNEL,
    DIRECTORY;

    /** Whether a wait takes the signal away from the next. */
    boolean isUsedUp() {
        return this == AUTO_RESET || this == PERMITS || this == DIRECTORY;
    }
}
