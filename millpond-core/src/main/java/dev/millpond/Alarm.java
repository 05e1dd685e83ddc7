package dev.millpond;

import java.time.Duration;
import java.time.Instant;

/**
 * A timer that can be armed any number of times, from {@link Group#alarm}. It never rings early, and its callback never runs on the
 * thread that arms it. Its runs do not overlap unless its {@link Schedule} says so.
 *
 * <p>Arming it replaces whatever it was armed for, in one step, and allocates nothing beyond the wall clock's readings and a callback that is due at once. Callbacks that are already pending still run.
 * To drain a periodic alarm whose runs may take longer than its period, disarm it first, or one is always pending.
 */
public sealed interface Alarm extends CallbackSource permits AlarmSource {
    /**
     * Arms the alarm to ring once. Putting it off in this way, as for an idle time-out, is the cheapest thing that it does.
     *
     * @param delay the time until it rings; if it is zero or negative, the callback is queued at once
     */
    void arm(Duration delay);

    /**
     * Arms the alarm to ring once, as {@link Schedule#at} says.
     *
     * @param time when it rings, by the wall clock
     */
    void arm(Instant time);

    /**
     * Arms the alarm to follow a schedule.
     *
     * @param schedule when it rings. A calendar with no time to come leaves the alarm disarmed.
     */
    void arm(Schedule schedule);

    /**
     * Stops the alarm from queueing callbacks. Those that are pending still run.
     *
     * @return whether it was armed
     */
    boolean disarm();

    /**
     * Returns whether the alarm is armed.
     *
     * @return true from arming until it has rung for the last time, is disarmed or is closed
     */
    boolean isArmed();
}
