package dev.millpond.cron;

import static java.util.Objects.requireNonNull;

import dev.millpond.Schedule;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Makes a {@link Schedule} from a cron expression.
 *
 * <pre>{@code
 * pool.alarm(this::backUp).arm(Cron.parse("30 2 * * MON-FRI", ZoneId.of("Europe/Berlin")));
 * }</pre>
 */
public final class Cron {
    private Cron() {}

    /**
     * Parses an expression. Five fields are minute, hour, day of month, month and day of week, as in Unix: a day need match only one
     * of the two day fields, unless either starts with {@code *} or is {@code ?}. Six fields start with the second, as in Spring:
     * a day must match both.
     *
     * <p>A field is a list of values, ranges and steps. Months and days of the week have three-letter names, and both 0 and 7 are
     * Sunday. The day of month may also be {@code L}, {@code L-3}, {@code 15W} or {@code LW}, and the day of week {@code FRIL} or
     * {@code FRI#2}. The shorthands are {@code @yearly}, {@code @annually}, {@code @monthly}, {@code @weekly}, {@code @daily},
     * {@code @midnight} and {@code @hourly}. Case and extra white space do not matter.
     *
     * <p>Summer time is as in {@link Schedule#local}, except that an expression that covers all 24 hours also rings while the
     * clocks repeat themselves.
     *
     * @param expression the text
     * @param zone whose local times it names
     * @return a calendar that never ends
     * @throws IllegalArgumentException if the expression is malformed or names no date that exists; the message names the field
     */
    public static Schedule parse(String expression, ZoneId zone) {
        requireNonNull(expression, "expression must not be null");
        requireNonNull(zone, "zone must not be null");
        Times times = new Times(new Expression(expression));
        Schedule onceEach = Schedule.local(zone, times::next);
        if (!times.coverEveryHour()) {
            return onceEach;
        }
        return Schedule.following(last -> withRepeats(
                times, zone.getRules(), last, onceEach.firstAfter(last).orElseThrow()));
    }

    /** Returns the first time between the two instants that matches as the clocks pass it a second time, or else {@code next}. */
    private static Instant withRepeats(Times times, ZoneRules rules, Instant last, Instant next) {
        ZoneOffsetTransition latest = rules.previousTransition(last.plusNanos(1));
        for (ZoneOffsetTransition change = latest == null ? rules.nextTransition(last) : latest;
                change != null && change.getInstant().isBefore(next);
                change = rules.nextTransition(change.getInstant())) {
            if (change.isOverlap()) {
                Instant from =
                        last.isBefore(change.getInstant()) ? change.getInstant().minusNanos(1) : last;
                LocalDateTime again = times.next(LocalDateTime.ofInstant(from, change.getOffsetAfter()));
                if (again.isBefore(change.getDateTimeBefore())) {
                    return again.toInstant(change.getOffsetAfter());
                }
            }
        }
        return next;
    }
}
