package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work reaches a free worker whatever the other workers are doing, and waits for one when none is free. */
class HandOffTest extends Fixture {

    @ParameterizedTest
    @ValueSource(ints = {0, 4})
    void aChildStartsWhileItsParentIsStillComputing(int minimum) throws Exception {
        Pool pool = pool(minimum, 4);
        Job<Boolean> parent = pool.submit(() -> {
            Job<Thread> child = pool.submit(Thread::currentThread);
            while (!child.isDone() && !pool.isShutdown()) {
                Thread.onSpinWait();
            }
            return child.get().equals(Thread.currentThread());
        });
        assertThat(parent.get()).as("the child ran on its parent's thread").isFalse();
    }

    @Test
    void noTaskIsStrandedBehindABlockedOneFromTheSameSubmitter() throws Exception {
        Pool pool = pool(2, 2);
        Gate start = occupy(pool, 2);
        var others = new CountDownLatch(3_000);
        pool.execute(gate()::hold);
        for (int i = 0; i < 3_000; i++) {
            pool.execute(others::countDown);
        }
        start.open();
        awaitZero(others);
    }

    @Test
    void withEveryWorkerBlockedTasksAreAcceptedAndTimersAreQueued() throws Exception {
        Pool pool = pool(2, 2);
        Gate gate = occupy(pool, 2);
        var runs = new AtomicInteger();
        for (int i = 0; i < 100; i++) {
            pool.execute(runs::incrementAndGet);
            pool.schedule(runs::incrementAndGet, 1 + i % 5, MILLISECONDS);
        }
        eventually(() -> assertThat(pool.snapshot().pending()).isEqualTo(200));
        assertThat(runs).hasValue(0);

        gate.open();
        finish(pool);
        assertThat(runs).hasValue(200);
    }

    @Test
    void aThreadThatWaitsForAPendingTaskNeverRunsIt() throws Exception {
        Pool pool = pool(1, 1);
        Thread worker = pool.submit(Thread::currentThread).get();
        Gate gate = occupy(pool, 1);
        List<Callable<Thread>> task = List.of(Thread::currentThread);
        List<Caller<Thread>> waiters = List.of(
                Caller.blockedIn(() -> pool.submit(task.get(0)).get()),
                Caller.blockedIn(() -> pool.invokeAll(task).get(0).get()),
                Caller.blockedIn(() -> pool.invokeAny(task)));

        gate.open();
        for (Caller<Thread> waiter : waiters) {
            assertThat(waiter.result()).isSameAs(worker);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4})
    void slowTimersDoNotDelayTheNextWhileAWorkerIsAvailable(int minimum) throws Exception {
        Pool pool = pool(minimum, 4);
        Gate gate = gate();
        pool.schedule(gate::hold, 5, MILLISECONDS);
        pool.schedule(gate::hold, 5, MILLISECONDS);
        pool.schedule(gate::hold, 10, MILLISECONDS);

        assertThat(pool.schedule(Thread::currentThread, 20, MILLISECONDS).get()).isIn(Threads.workersOf(pool));
        gate.awaitArrivals(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aTimerFiresAfterTheWorkerThatKeptItsTimeHasTakenALongTask(int minimum) throws Exception {
        Pool pool = pool(minimum, 2);
        Job<String> timer = pool.schedule(() -> "fired", 50, MILLISECONDS);
        occupy(pool, 1);
        assertThat(timer.get()).isEqualTo("fired");
    }

    @Test
    void aTimerFiresThroughAnEndlessFloodOfTasks() throws Exception {
        Pool pool = pool(1, 1);
        var flooding = new AtomicBoolean(true);
        class Flood implements Runnable {
            @Override
            public void run() {
                if (flooding.get()) {
                    pool.submit(this);
                }
            }
        }
        pool.submit(new Flood());
        assertThat(pool.schedule(() -> flooding.getAndSet(false), 5, MILLISECONDS)
                        .get())
                .isTrue();
    }
}
