package dev.millpond.waits;

import java.nio.file.WatchKey;

/** How one arming of a {@link Watch} ended. */
public sealed interface Wakeup permits WatchSource.Ending {
    /** Why a watch's callback runs. */
    enum Cause {
        /** The waitable was signalled. An auto-reset event, a permit or a key has been taken for this callback. */
        SIGNALLED,
        /** The time-out came first, and nothing has been taken. */
        TIMED_OUT,
        /** The channel or the watch service was closed. */
        CLOSED
    }

    /**
     * Returns why the callback runs.
     *
     * @return the cause
     */
    Cause cause();

    /**
     * Returns the watch, for arming it again.
     *
     * @return the watch whose callback this is
     */
    Watch watch();

    /**
     * Returns what was waited for.
     *
     * @return what the watch was armed on
     */
    Waitable waitable();

    /**
     * Returns the key that a watch service had ready.
     *
     * @return the key, which yields no more events until it is reset
     * @throws IllegalStateException unless a watch service was signalled
     */
    WatchKey key();
}
