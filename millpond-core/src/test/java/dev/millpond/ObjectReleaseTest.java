package dev.millpond;

import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A group holds its objects until they are closed, and an object holds its group only while it has something to do. */
@Tag("once")
class ObjectReleaseTest extends Fixture {
    private static final Duration HOUR = ofHours(1);
    private static final List<Schedule> SCHEDULES = List.of(
            Schedule.after(HOUR),
            Schedule.every(HOUR),
            Schedule.after(HOUR).window(HOUR),
            Schedule.following(last -> last.plus(HOUR)));

    private final ObservedClock clock = new ObservedClock();
    private final Pool pool = build(Pool.builder().threads(2, 2).tuning(tuning -> tuning.withClock(clock)));
    private final Group parent = pool.group("long-lived").limit(2).build();
    private final List<Reference<?>> watched = new ArrayList<>();
    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void aClosedObjectLeavesItsGroupOnceItsCallbacksHaveRun() throws Exception {
        for (Group group : List.of(pool, parent)) {
            Gate gate = occupy(group, 2);
            for (ObjectKind kind : ObjectKind.values()) {
                watch(kind.makeIn(group, NOTHING)).close();
                ObjectKind.queue(watch(kind.makeIn(group, runs::incrementAndGet)), 2)
                        .close();
                ObjectKind.queue(watch(kind.makeIn(group, NOTHING)), 2).discardAndClose();
            }
            gate.open();
            group.drain();
        }
        assertAllReleased();
        assertThat(runs).hasValue(8);
    }

    @Test
    void aClosedAlarmIsFreedLongBeforeItsTime() {
        SCHEDULES.forEach(schedule -> armed(parent, schedule).close());
        armedAndPutOff(parent).close();
        assertAllReleased();
    }

    @Test
    void anOpenObjectStaysAMemberThoughItsUserHasForgottenIt() {
        parent.work(named("work", NOTHING));
        parent.alarm(named("alarm", NOTHING));
        collectGarbage();
        assertThat(parent.discardAndClose().closed())
                .map(CallbackSource::name)
                .containsExactlyInAnyOrder("work", "alarm");
    }

    @Test
    void aForgottenGroupWithOnlyIdleObjectsIsCollected() throws Exception {
        for (ObjectKind kind : ObjectKind.values()) {
            watch(kind.makeIn(forgotten(), NOTHING));
            ObjectKind.queue(watch(kind.makeIn(forgotten(), NOTHING)), 2).drain();
        }
        SCHEDULES.forEach(schedule -> armed(forgotten(), schedule).disarm());
        armedAndPutOff(forgotten()).disarm();
        assertAllReleased();
    }

    @Test
    void anArmedAlarmKeepsAForgottenGroupUntilItHasRung() {
        armedAndPutOff(forgotten());
        armed(forgotten(), Schedule.after(HOUR).window(HOUR));
        collectGarbage();
        assertThat(watched).noneMatch(reference -> reference.refersTo(null));

        clock.advance(HOUR.multipliedBy(2));
        eventually(() -> assertThat(runs).hasValue(2));
        assertAllReleased();
    }

    @Test
    void theParentsCloseFindsTheArmedAlarmsOfAForgottenGroup() {
        SCHEDULES.forEach(schedule -> armed(forgotten(), schedule));
        collectGarbage();
        assertThat(parent.close(HOUR).closed()).hasSameSizeAs(SCHEDULES);
        assertAllReleased();
    }

    @Test
    void aForgottenPausedGroupKeepsItsCallbacksForTheShutdown() throws Exception {
        for (ObjectKind kind : ObjectKind.values()) {
            ObjectKind.queue(kind.makeIn(paused(forgotten()), runs::incrementAndGet), 1);
        }
        collectGarbage();
        finish(pool);
        assertThat(runs).hasValue(2);
    }

    private Alarm armed(Group group, Schedule schedule) {
        Alarm alarm = watch(group.alarm(runs::incrementAndGet));
        alarm.arm(schedule);
        return alarm;
    }

    private Alarm armedAndPutOff(Group group) {
        Alarm alarm = armed(group, Schedule.after(HOUR));
        alarm.arm(HOUR);
        alarm.arm(HOUR.plusMinutes(1));
        return alarm;
    }

    /** The name is watched, since the pool could keep a group's state without the object that the user sees. */
    private Group forgotten() {
        return parent.group("between")
                .build()
                .group(watch("forgotten " + watched.size()))
                .build();
    }

    private static Group paused(Group group) {
        group.pause();
        return group;
    }

    private <T> T watch(T object) {
        watched.add(new WeakReference<>(object));
        return object;
    }

    private void assertAllReleased() {
        eventually(() -> {
            System.gc();
            assertThat(watched).map(reference -> (Object) reference.get()).containsOnlyNulls();
        });
    }

    private static void collectGarbage() {
        awaitCollected(new WeakReference<>(new Object()));
    }
}
