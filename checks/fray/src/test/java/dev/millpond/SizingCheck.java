package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** No task is stranded as workers stand down or retire, as sizing starts or rests, or as the limits change. */
class SizingCheck {
    @Test
    void racingSubmittersGrowThePool() {
        Rig.exploreSizing(3, (rig, pool) -> {
            Probe[] tasks = {rig.blocker(), rig.blocker(), rig.blocker()};
            race(() -> pool.execute(tasks[0]), () -> pool.execute(tasks[1]), () -> pool.execute(tasks[2]));
            rig.assertStartedBySizing(tasks);
        });
    }

    @Test
    void submitAgainstTheLastWorkerAndTheSupervisorLeaving() {
        Rig.exploreSizing(2, (rig, pool) -> {
            pool.execute(new Probe());
            settle();
            rig.clock.advance(Rig.KEEP_ALIVE);
            dawdle();
            Probe[] tasks = {rig.blocker(), new Probe()};
            pool.execute(tasks[0]);
            pool.execute(tasks[1]);
            rig.assertStartedBySizing(tasks);
        });
    }

    @Test
    void submitAgainstASurplusWorkerRetiring() {
        Rig.exploreSizing(2, (rig, pool) -> {
            growPast(rig.blocker(), rig, pool);
            Probe task = new Probe();
            rig.clock.advance(Rig.KEEP_ALIVE);
            dawdle();
            pool.execute(task);
            rig.assertStartedBySizing(task);
        });
    }

    @Test
    void submitAgainstSizingComingToRest() {
        Rig.exploreSizing(2, (rig, pool) -> {
            // The first time round shows how many samples it takes, so that the second can meet the last of them.
            int samples = 0;
            for (growAndFallIdle(rig, pool); rig.clock.hasAlarmWithin(Rig.SAMPLE_GAP); samples++) {
                rig.pass(Rig.SAMPLE_GAP);
            }
            growAndFallIdle(rig, pool);
            for (int sample = 1; sample < samples; sample++) {
                rig.pass(Rig.SAMPLE_GAP);
            }
            rig.clock.advance(Rig.SAMPLE_GAP);
            dawdle();
            growPast(rig.blocker(), rig, pool);
        });
    }

    @Test
    void submitAgainstALoweredMaximum() {
        Rig.explore(0, 3, (rig, pool) -> {
            CountDownLatch gate = new CountDownLatch(1);
            for (int worker = 0; worker < 3; worker++) {
                pool.execute(new Probe(gate));
            }
            settle();
            Probe task = new Probe();
            race(gate::countDown, () -> pool.setThreads(0, 1), () -> pool.execute(task));
            rig.assertStarted(task);
            assertThat(pool.snapshot().workers()).as("workers left").isOne();
        });
    }

    @Test
    void submitAgainstARaisedMaximum() {
        Rig.explore(0, 2, (rig, pool) -> {
            pool.setThreads(0, 1);
            pool.execute(rig.blocker());
            Probe task = new Probe();
            race(() -> pool.setThreads(0, 2), () -> pool.execute(task));
            rig.assertStarted(task);
        });
    }

    @Test
    void aRaisedMinimumAgainstShutdown() {
        Rig.explore(0, 2, (rig, pool) -> {
            race(() -> pool.setThreads(2, 2), pool::shutdown);
            rig.assertTerminates();
            assertThat(pool.snapshot().workers()).as("workers left").isZero();
        });
    }

    private static void growAndFallIdle(Rig rig, Pool pool) throws InterruptedException {
        CountDownLatch gate = new CountDownLatch(1);
        growPast(new Probe(gate), rig, pool);
        gate.countDown();
        settle();
    }

    private static void growPast(Probe blocker, Rig rig, Pool pool) throws InterruptedException {
        Probe task = new Probe();
        pool.execute(blocker);
        pool.execute(task);
        rig.assertStartedBySizing(task);
    }
}
