package dev.millpond.waits;

import dev.millpond.CallbackSource;
import dev.millpond.Group;
import dev.millpond.internal.group.Home;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * A callback that runs when a {@link Waitable} is signalled or a time-out passes. It holds no thread while it waits.
 *
 * <p>Each arming yields at most one callback, which may arm the watch again. Arming an armed watch replaces its waitable and
 * time-out. A signal is taken only by a wait that reports it. A watch's callbacks do not overlap, and never run on the thread that
 * signals or arms.
 */
public sealed interface Watch extends CallbackSource permits WatchSource {
    /**
     * Makes a watch, which is disarmed.
     *
     * @param group whose rules its callbacks keep
     * @param callback what runs at the end of each wait
     * @return the watch, a member of the group until it is closed
     * @throws java.util.concurrent.RejectedExecutionException if the group is shut down
     */
    static Watch in(Group group, Consumer<Wakeup> callback) {
        WatchSource watch = new WatchSource(Home.of(group), callback);
        watch.join();
        return watch;
    }

    /**
     * Waits with no time-out.
     *
     * @param waitable what to wait for; if it is signalled already, the callback is queued at once
     */
    void arm(Waitable waitable);

    /**
     * Waits for at most a given time.
     *
     * @param waitable what to wait for
     * @param timeout on the monotonic clock; if it is zero or negative, the waitable is tested once and the callback queued
     */
    void arm(Waitable waitable, Duration timeout);

    /**
     * Waits until a given time at the latest.
     *
     * @param waitable what to wait for
     * @param deadline on the wall clock, kept as by {@link dev.millpond.Schedule#at}; if it is past, the waitable is tested once
     */
    void arm(Waitable waitable, Instant deadline);

    /**
     * Ends the wait with no callback, and takes no signal. A callback that is pending still runs.
     *
     * @return whether the watch was armed
     */
    boolean disarm();

    /**
     * Returns whether the watch is armed.
     *
     * @return true from arming until its callback is queued, or it is disarmed or closed
     */
    boolean isArmed();
}
