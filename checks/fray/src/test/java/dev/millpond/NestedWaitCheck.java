package dev.millpond;

import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.model.SwitchPoints;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A task that its waiter may run still runs once, and an interrupt stays with the task that it was for. */
class NestedWaitCheck {
    @Test
    void aWaiterAgainstAWorkerComingFree() {
        Rig.explore(2, 2, (rig, pool) -> {
            CountDownLatch gate = new CountDownLatch(1);
            pool.execute(new Probe(gate));
            settle();
            Probe child = new Probe();
            Job<?> parent = pool.submit(() -> {
                Job<?> job = pool.submit(child);
                gate.countDown();
                return job.get();
            });
            parent.get();
            rig.assertStarted(child);
        });
    }

    @Test
    void cancellingTheWaiterInterruptsOnlyIt() {
        Rig.explore(2, 2, (rig, pool) -> {
            pool.execute(rig.blocker());
            settle();
            Probe start = new Probe();
            AtomicBoolean childInterrupted = new AtomicBoolean();
            Job<?> parent = pool.submit(() -> {
                Job<?> child = pool.submit(() -> {
                    SwitchPoints.reach();
                    childInterrupted.set(Thread.currentThread().isInterrupted());
                });
                start.run();
                child.get();
                new CountDownLatch(1).await();
                return null;
            });
            start.awaitStart();
            parent.cancel(true);

            Probe next = new Probe();
            pool.execute(next);
            rig.assertStarted(next);
            assertThat(childInterrupted).as("the child saw an interrupt").isFalse();
        });
    }

    @Test
    void cancellingTheChildDoesNotInterruptItsWaiter() {
        Rig.explore(2, 2, (rig, pool) -> {
            pool.execute(rig.blocker());
            settle();
            Probe start = new Probe();
            Job<?>[] child = new Job<?>[1];
            Callable<Boolean> waiter = () -> {
                child[0] = pool.submit(SwitchPoints::reach);
                start.run();
                try {
                    child[0].get();
                } catch (CancellationException expected) {
                    // Either end will do.
                }
                return Thread.currentThread().isInterrupted();
            };
            Job<Boolean> parent = pool.submit(waiter);
            start.awaitStart();
            race(() -> child[0].cancel(true));
            assertThat(parent.get()).as("the waiter saw an interrupt").isFalse();
        });
    }
}
