package dev.millpond.internal.group;

import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Failures;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed when a group is built. Groups that change none of it share their parent's.
 *
 * @param rank the priority, as {@code Ranking} numbers them
 * @param pinned the group's own thread
 * @param resource what to close when the group terminates
 */
public record Rules(
        Engine engine,
        int rank,
        Failures failures,
        boolean reportsJobFailures,
        boolean longRunning,
        boolean virtual,
        @Nullable PinnedThread pinned,
        @Nullable AutoCloseable resource) {

    boolean usesWorkers() {
        return !virtual && pinned == null;
    }
}
