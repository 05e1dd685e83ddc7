package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.worker.Clock;
import dev.millpond.support.Fixture;
import dev.millpond.support.ObservedClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Time passes between a pool's readings of its two clocks, as it does in earnest and never does on the test kit's clock. */
class AlarmClockSkewTest extends Fixture {
    private static final int ALARMS = 8;
    private static final Duration PERIOD = ofSeconds(10);

    private final SlowToRead clock = new SlowToRead();
    private final Pool pool = build(Pool.builder().threads(1, 1).tuning(tuning -> tuning.withClock(clock)));
    private final List<Integer> rang = new CopyOnWriteArrayList<>();

    @Test
    void alarmsForOneInstantRingInArmingOrderAndTheirPeriodsNeverEndEarly() throws Exception {
        Schedule schedule = Schedule.at(Instant.EPOCH.plus(PERIOD)).thenEvery(PERIOD);
        List<Integer> numbers = IntStream.range(0, ALARMS).boxed().toList();
        numbers.forEach(number -> pool.alarm(() -> rang.add(number)).arm(schedule));
        clock.advanceTo(PERIOD);
        eventually(() -> assertThat(rang).hasSize(ALARMS));
        assertThat(rang).isEqualTo(numbers);

        Duration justBefore = PERIOD.multipliedBy(2).minusNanos(1);
        Job<?> marker = pool.schedule(NOTHING, justBefore.toNanos() - clock.now(), NANOSECONDS);
        clock.advanceTo(justBefore);
        marker.get();
        pool.drain();
        assertThat(rang).hasSize(ALARMS);

        clock.advanceTo(justBefore.plusSeconds(1));
        eventually(() -> assertThat(rang).hasSize(2 * ALARMS));
    }

    /** Reading the wall clock takes a microsecond, and otherwise time stands still. */
    private static final class SlowToRead implements Clock {
        private final ObservedClock observed = new ObservedClock();
        private final AtomicLong spentReading = new AtomicLong();

        @Override
        public long now() {
            return observed.now() + spentReading.get();
        }

        @Override
        public Instant instant() {
            spentReading.addAndGet(1_000);
            return Instant.EPOCH.plusNanos(now());
        }

        @Override
        public void parkUntil(long time) {
            observed.parkUntil(time - spentReading.get());
        }

        void advanceTo(Duration time) {
            observed.advance(time.minusNanos(now()));
        }
    }
}
