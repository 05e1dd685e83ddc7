package dev.millpond;

import static dev.millpond.internal.check.Arguments.nanos;
import static dev.millpond.internal.check.Arguments.positiveNanos;
import static dev.millpond.internal.check.Arguments.present;

import dev.millpond.internal.check.Arguments;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * When an {@link Alarm} rings: after a delay, at an instant, with a period, or by a calendar. A schedule never changes, and any
 * number of alarms can share one.
 *
 * <p>Due times that pass during a slow run, a stall or a sleep are merged into one run, which can ask for its {@linkplain
 * Callback#missedTicks missed ticks}.
 */
public final class Schedule {
    final long delayNanos;
    final @Nullable Instant time;
    final @Nullable Function<Instant, @Nullable Instant> calendar;

    /** Zero if there is none. */
    final long periodNanos;

    final long windowNanos;
    final boolean overlaps;

    private Schedule(
            long delayNanos,
            @Nullable Instant time,
            @Nullable Function<Instant, @Nullable Instant> calendar,
            long periodNanos,
            long windowNanos,
            boolean overlaps) {
        this.delayNanos = delayNanos;
        this.time = time;
        this.calendar = calendar;
        this.periodNanos = periodNanos;
        this.windowNanos = windowNanos;
        this.overlaps = overlaps;
    }

    /**
     * Rings once, after a delay on the monotonic clock.
     *
     * @param delay counted from the arming; if it is zero or negative, the callback is queued at once
     * @return the schedule
     */
    public static Schedule after(Duration delay) {
        return new Schedule(nanos("delay", delay), null, null, 0, 0, false);
    }

    /**
     * Rings once, when the wall clock reads an instant and never before. If the clock jumps past it, or the machine sleeps through
     * it, the alarm rings within 20 seconds.
     *
     * @param time the instant; if it is past, the callback is queued at once
     * @return the schedule
     */
    public static Schedule at(Instant time) {
        return new Schedule(0, present("time", time), null, 0, 0, false);
    }

    /**
     * Is short for {@code after(period).thenEvery(period)}.
     *
     * @param period the time until the first run, and between due times
     * @return the schedule
     */
    public static Schedule every(Duration period) {
        long nanos = positiveNanos("period", period);
        return new Schedule(nanos, null, null, nanos, 0, false);
    }

    /**
     * Rings once a day at a local time, with summer time as in {@link #local}.
     *
     * @param time the time of day
     * @param zone whose time it is
     * @return the schedule
     */
    public static Schedule daily(LocalTime time, ZoneId zone) {
        present("time", time);
        return local(
                zone,
                last -> last.toLocalDate()
                        .plusDays(last.toLocalTime().isBefore(time) ? 0 : 1)
                        .atTime(time));
    }

    /**
     * Follows a calendar of local times. Those that a change of the clocks skips ring once, when the gap ends. One that it
     * repeats rings the first time only.
     *
     * @param zone whose times they are
     * @param next gives the first time after the one that it is given, or null if there is none; see {@link #following}
     * @return the schedule
     */
    public static Schedule local(ZoneId zone, Function<LocalDateTime, @Nullable LocalDateTime> next) {
        present("zone", zone);
        present("next", next);
        return following(last -> nextLocal(last, zone, next));
    }

    /**
     * Follows a calendar of instants, each of which is kept as by {@link #at}.
     *
     * <p>The function is first given the time of the arming, on the arming thread. Then it is given each due time, just before that
     * run and on its thread, or on the thread that discards the run. If it then throws, or gives a time that is not later, the {@link ErrorHandler} is told and the alarm is
     * disarmed.
     *
     * @param next gives the first time after the one that it is given, or null if there is none
     * @return the schedule
     */
    public static Schedule following(Function<Instant, @Nullable Instant> next) {
        return new Schedule(0, null, present("next", next), 0, 0, false);
    }

    /**
     * Repeats after the first due time. The nth is the first plus n periods on the monotonic clock, so lateness does not add up.
     *
     * @param period the time between due times
     * @return a schedule like this one, with that period
     * @throws IllegalStateException if this is a calendar
     */
    public Schedule thenEvery(Duration period) {
        if (calendar != null) {
            throw new IllegalStateException("A calendar gives its own times, and takes no period");
        }
        return new Schedule(delayNanos, time, null, positiveNanos("period", period), windowNanos, overlaps);
    }

    /**
     * Lets the alarm ring late, so that alarms whose windows overlap share one wake-up.
     *
     * @param window how much later than due it may ring; zero by default. At most half a period of it is used.
     * @return a schedule like this one, with that window
     */
    public Schedule window(Duration window) {
        Arguments.check(!present("window", window).isNegative(), "window must not be negative", window);
        return new Schedule(delayNanos, time, calendar, periodNanos, nanos("window", window), overlaps);
    }

    /**
     * Queues a run for every due time, even while another is running, instead of merging them.
     *
     * @return a schedule like this one, whose runs may overlap
     */
    public Schedule overlapping() {
        return new Schedule(delayNanos, time, calendar, periodNanos, windowNanos, true);
    }

    /**
     * Returns when an alarm would first be due.
     *
     * @param armedAt when it is armed
     * @return the time, or nothing for a calendar with none to come
     * @throws IllegalStateException if a calendar gives a time that is not later
     */
    public Optional<Instant> firstAfter(Instant armedAt) {
        present("armedAt", armedAt);
        if (calendar == null) {
            return Optional.of(time == null ? armedAt.plusNanos(delayNanos) : time.isAfter(armedAt) ? time : armedAt);
        }
        Instant next = calendar.apply(armedAt);
        if (next != null && !next.isAfter(armedAt)) {
            throw notLater(armedAt, next);
        }
        return Optional.ofNullable(next);
    }

    private static @Nullable Instant nextLocal(
            Instant last, ZoneId zone, Function<LocalDateTime, @Nullable LocalDateTime> next) {
        LocalDateTime local = LocalDateTime.ofInstant(last, zone);
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change != null && !last.isBefore(change.getInstant())) {
            // The clocks have gone back, and the repeated times have all been rung.
            local = change.getDateTimeBefore().minusNanos(1);
        }
        LocalDateTime proposed = next.apply(local);
        if (proposed == null) {
            return null;
        }
        if (!proposed.isAfter(local)) {
            throw notLater(local, proposed);
        }
        change = zone.getRules().getTransition(proposed);
        return change != null && change.isGap()
                ? change.getInstant()
                : proposed.atZone(zone).toInstant();
    }

    private static IllegalStateException notLater(Object given, Object next) {
        return new IllegalStateException("A calendar must give a later time than " + given + ", but gave " + next);
    }
}
