package dev.millpond.testkit;

import dev.millpond.Alarm;
import dev.millpond.Group;
import dev.millpond.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Alarms that record their missed ticks, or the wall clock's time. */
abstract class AlarmFixture extends ClockFixture {
    final List<Instant> rings = new CopyOnWriteArrayList<>();

    /** Arms an alarm that adds to {@link #rings}. */
    final Alarm ringing(Group group, Schedule schedule) {
        return armed(group, schedule, () -> rings.add(clock.instant()));
    }

    /** Arms an alarm that adds to {@link #events}, as in "2 missed at PT1M", and then does the rest. */
    final Alarm ticking(Group group, Schedule schedule, Runnable rest) {
        return armed(group, schedule, () -> {
            note(group.currentCallback().missedTicks() + " missed").run();
            rest.run();
        });
    }

    static Alarm armed(Group group, Schedule schedule, Runnable callback) {
        Alarm alarm = group.alarm(callback);
        alarm.arm(schedule);
        return alarm;
    }

    /** Moves the wall clock while no time passes for delays, as when it is set or the machine sleeps. */
    final void jump(Duration step) {
        clock.setInstant(clock.instant().plus(step));
    }
}
