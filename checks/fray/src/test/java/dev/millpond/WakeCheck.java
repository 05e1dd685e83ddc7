package dev.millpond;

import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;

import org.junit.jupiter.api.Test;

/** No task waits while a worker is parked or could be hired. */
class WakeCheck {
    @Test
    void submitAgainstParking() {
        Rig.explore(1, 1, (rig, pool) -> {
            // Each task comes as the worker finishes the one before and makes to park.
            for (int round = 0; round < 4; round++) {
                Probe task = new Probe();
                pool.execute(task);
                task.awaitStart();
            }
        });
    }

    @Test
    void searchIsPassedOnAmongParkedWorkers() {
        Rig.explore(3, 3, (rig, pool) -> {
            settle();
            Probe[] tasks = {rig.blocker(), rig.blocker(), rig.blocker()};
            for (Probe task : tasks) {
                pool.execute(task);
            }
            rig.assertStarted(tasks);
        });
    }

    @Test
    void racingSubmittersEachGetAWorker() {
        Rig.explore(1, 3, (rig, pool) -> {
            Probe[] tasks = {rig.blocker(), rig.blocker(), rig.blocker()};
            race(() -> pool.execute(tasks[0]), () -> pool.execute(tasks[1]), () -> pool.execute(tasks[2]));
            rig.assertStarted(tasks);
        });
    }

    @Test
    void taskThatWaitsForItsOwnSubmissionGetsHelp() {
        Rig.explore(2, 2, (rig, pool) -> {
            Probe child = new Probe();
            pool.submit(() -> pool.submit(child).get());
            rig.assertStarted(child);
        });
    }

    @Test
    void submitAgainstTheLastWorkerRetiring() {
        Rig.explore(0, 1, WakeCheck::submitAsAWorkerRetires);
    }

    @Test
    void submitAgainstTheOnlyFreeWorkerRetiring() {
        Rig.explore(1, 2, (rig, pool) -> {
            pool.execute(rig.blocker());
            submitAsAWorkerRetires(rig, pool);
        });
    }

    private static void submitAsAWorkerRetires(Rig rig, Pool pool) throws InterruptedException {
        pool.execute(new Probe());
        settle();
        Probe task = new Probe();
        rig.clock.advance(Rig.KEEP_ALIVE);
        pool.execute(task);
        rig.assertStarted(task);
    }
}
