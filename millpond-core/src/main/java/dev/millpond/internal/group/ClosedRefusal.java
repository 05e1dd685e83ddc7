package dev.millpond.internal.group;

import java.util.concurrent.RejectedExecutionException;

/** Marks what a closed object throws. */
sealed interface ClosedRefusal {
    /** Returns whether this is part of the ending of the object whose callback has met it. */
    boolean isExpectedBy(Source running);

    /** The object itself was closed. */
    final class Closed extends IllegalStateException implements ClosedRefusal {
        private static final long serialVersionUID = 1;

        private final transient Node node;

        Closed(Node node, String message) {
            super(message);
            this.node = node;
        }

        @Override
        public boolean isExpectedBy(Source running) {
            return running.isClosed() && running.node == node;
        }
    }

    /** Its group was shut down. */
    final class ShutDown extends RejectedExecutionException implements ClosedRefusal {
        private static final long serialVersionUID = 1;

        ShutDown(String message) {
            super(message);
        }

        @Override
        public boolean isExpectedBy(Source running) {
            return running.node.isShutdown();
        }
    }
}
