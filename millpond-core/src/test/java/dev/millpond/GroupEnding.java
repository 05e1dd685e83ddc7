package dev.millpond;

import java.time.Duration;

/** The ways to end a group. */
enum GroupEnding {
    SHUTDOWN,
    SHUTDOWN_NOW,
    CLOSE,
    BOUNDED_CLOSE,
    CLOSE_WITHOUT_GRACE,
    CANCELLING_CLOSE;

    void apply(Group group) {
        switch (this) {
            case SHUTDOWN -> group.shutdown();
            case SHUTDOWN_NOW -> group.shutdownNow();
            case CLOSE -> group.close();
            case BOUNDED_CLOSE -> group.close(Duration.ofHours(1));
            case CLOSE_WITHOUT_GRACE -> group.close(Duration.ZERO);
            case CANCELLING_CLOSE -> group.discardAndClose();
        }
    }
}
