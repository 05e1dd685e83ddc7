package dev.millpond;

import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A task that races with a shutdown is refused, run or returned, exactly once, and the pool then terminates. */
class ShutdownCheck {
    @Test
    void shutdownAgainstExecute() {
        Rig.explore(0, 2, (rig, pool) -> {
            Fates fates = new Fates(pool);
            race(() -> fates.execute(3), pool::shutdown);
            rig.assertTerminates();
            fates.assertOneEach();
        });
    }

    @Test
    void shutdownNowAgainstExecute() {
        Rig.explore(1, 2, (rig, pool) -> {
            Fates fates = new Fates(pool);
            race(() -> fates.execute(3), fates::shutdownNow);
            rig.assertTerminates();
            fates.assertOneEach();
        });
    }

    @Test
    void shutdownAgainstSchedule() {
        Rig.explore(0, 1, (rig, pool) -> {
            Fates fates = new Fates(pool);
            race(fates::schedule, pool::shutdown);
            rig.pass(ofSeconds(2));
            rig.assertTerminates();
            fates.assertOneEach();
        });
    }

    @Test
    void shutdownNowAgainstScheduleAndExpiry() {
        Rig.explore(1, 1, (rig, pool) -> {
            Fates fates = new Fates(pool);
            fates.schedule();
            fates.schedule();
            settle();
            race(() -> rig.clock.advance(ofSeconds(1)), fates::schedule, fates::shutdownNow);
            rig.assertTerminates();
            fates.assertOneEach();
        });
    }

    @Test
    void shutdownAgainstShutdownNow() {
        Rig.explore(1, 1, (rig, pool) -> {
            Fates fates = new Fates(pool);
            fates.schedule();
            fates.execute(1);
            race(pool::shutdown, fates::shutdownNow);
            rig.assertTerminates();
            fates.assertOneEach();
        });
    }

    @Test
    void shutdownAgainstCancellingTheLastTimer() {
        Rig.explore(2, 2, (rig, pool) -> {
            Job<?> timer = pool.schedule(new Probe(), 1, SECONDS);
            race(() -> timer.cancel(false), pool::shutdown);
            rig.assertTerminates();
        });
    }

    @Test
    void shutdownNowAgainstCancel() {
        Rig.explore(1, 1, (rig, pool) -> {
            Job<?> timer = pool.schedule(new Probe(), 1, SECONDS);
            List<Object> winners = Collections.synchronizedList(new ArrayList<>());
            race(() -> winners.addAll(pool.shutdownNow()), () -> {
                if (timer.cancel(false)) {
                    winners.add(timer);
                }
            });
            rig.assertTerminates();
            assertThat(winners).as("cancelled or returned").containsExactly(timer);
        });
    }

    @Test
    void shutdownAgainstPeriodicReArming() {
        Rig.explore(1, 1, (rig, pool) -> {
            Job<?> series = pool.scheduleAtFixedRate(new Probe(), 0, 1, SECONDS);
            pool.shutdown();
            rig.assertTerminates();
            assertThat(series.isCancelled()).as("the series is cancelled").isTrue();
        });
    }

    @Test
    void shutdownNowInterruptsATaskThatIsJustStarting() {
        Rig.explore(1, 1, (rig, pool) -> {
            Probe task = rig.blocker();
            pool.execute(task);
            List<Runnable> returned = pool.shutdownNow();
            rig.assertTerminates();
            assertThat(task.wasInterrupted()).as("interrupted").isEqualTo(returned.isEmpty());
        });
    }
}
