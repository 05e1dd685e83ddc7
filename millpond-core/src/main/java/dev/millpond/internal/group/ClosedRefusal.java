package dev.millpond.internal.group;

import java.util.concurrent.RejectedExecutionException;

/** Marks what a closed object throws. */
sealed interface ClosedRefusal {
    /** The object itself was closed. */
    final class Closed extends IllegalStateException implements ClosedRefusal {
        private static final long serialVersionUID = 1;

        Closed(String message) {
            super(message);
        }
    }

    /** Its group was shut down. */
    final class ShutDown extends RejectedExecutionException implements ClosedRefusal {
        private static final long serialVersionUID = 1;

        ShutDown(String message) {
            super(message);
        }
    }
}
