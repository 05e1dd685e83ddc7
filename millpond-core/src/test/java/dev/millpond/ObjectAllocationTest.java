package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.millpond.internal.worker.Clock;
import dev.millpond.support.Fixture;
import dev.millpond.support.Step;
import dev.millpond.support.Threads;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The smallest object has 16 bytes, so less than one byte a call means that calls allocate nothing. */
@Tag("once")
class ObjectAllocationTest extends Fixture {
    private static final int CALLS = 2_000;
    private static final int ROUNDS = 5;
    private static final Duration HOUR = ofHours(1);

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final Pool pool = pool(2, 2);

    @Test
    void submittingToABusyGroupAllocatesNothingHoweverManyRunsArePending() throws Exception {
        occupy(pool, 2);
        for (Group group : List.of(pool, pool.group("loop").limit(1).build())) {
            Work work = group.work(NOTHING);
            assertAllocatesNothing(work::submit);
            assertThat(work.discardPending()).isGreaterThanOrEqualTo(CALLS);
        }
    }

    @Test
    void soThoseRunsDoNotCountAgainstThePoolsLimitOnUnfinishedTasks() throws Exception {
        Pool small = build(
                Pool.builder().tuning(tuning -> tuning.withPendingLimit(10_000).withChunkSize(8)));
        Group paused = small.group("paused").build();
        paused.pause();
        ObjectKind.queue(paused.work(NOTHING), 50_000);
        for (int i = 0; i < 20; i++) {
            assertThat(small.submit(() -> "accepted").get()).isEqualTo("accepted");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POOL", "POOL_WITH_A_LIMIT", "GROUP", "CHILD_OF_A_LIMITED_GROUP", "LOOP"})
    void submittingToAnIdleGroupAllocatesNothing(GroupShape shape) throws Exception {
        assertIdleSubmissionsAllocateNothing(shape.makeIn(pool));
    }

    @Test
    void norDoesItIfThatHasAChild() throws Exception {
        Group child = pool.group("child").build();
        assertIdleSubmissionsAllocateNothing(pool);
        child.close();
    }

    @Test
    void puttingAnAlarmOffAllocatesNothing() throws Exception {
        Alarm alarm = pool.alarm(NOTHING);
        assertAllocatesNothing(() -> alarm.arm(HOUR));
    }

    @Test
    void norDoesBringingItForwardOrArmingItAfterADisarm() throws Exception {
        Alarm alarm = pool.group("connections").build().alarm(NOTHING);
        Duration later = ofHours(2);
        assertAllocatesNothing(() -> {
            alarm.arm(later);
            alarm.arm(HOUR);
            alarm.disarm();
        });
    }

    @Test
    void norDoesArmingItWithAPeriodOrAWindow() throws Exception {
        Alarm alarm = pool.alarm(NOTHING);
        Schedule periodic = Schedule.every(HOUR);
        Schedule lenient = periodic.window(ofMinutes(1));
        assertAllocatesNothing(() -> {
            alarm.arm(periodic);
            alarm.arm(lenient);
        });
    }

    @Test
    void norDoesArmingItForAnInstantBeyondReadingTheWallClock() throws Exception {
        Clock stopped = new Clock() {
            @Override
            public long now() {
                return SYSTEM.now();
            }

            @Override
            public void parkUntil(long time) {
                SYSTEM.parkUntil(time);
            }

            @Override
            public Instant instant() {
                return Instant.EPOCH;
            }
        };
        Alarm alarm = build(Pool.builder().tuning(tuning -> tuning.withClock(stopped)))
                .alarm(NOTHING);
        Instant later = Instant.EPOCH.plus(HOUR);
        assertAllocatesNothing(() -> alarm.arm(later));
    }

    /** Most calls are judged, not all, since one may come before the last one's worker has put its things away. */
    private void assertIdleSubmissionsAllocateNothing(Group group) throws Exception {
        Work work = group.work(NOTHING);
        List<Thread> workers = Threads.workersOf(pool);
        long[] bytes = new long[21];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = allocatedBy(work::submit, 1);
            work.drain();
            workers.forEach(Threads::awaitParked);
        }
        Arrays.sort(bytes);
        assertThat(bytes[bytes.length / 2])
                .as("bytes allocated by the median call")
                .isZero();
    }

    /** The best round counts, since the first loads classes and grows arrays. */
    private void assertAllocatesNothing(Step call) throws Exception {
        long least = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            least = Math.min(least, allocatedBy(call, CALLS));
        }
        assertThat(least).as("bytes allocated by %d calls", CALLS).isLessThan(CALLS);
    }

    private long allocatedBy(Step call, int times) throws Exception {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < times; i++) {
            call.run();
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
