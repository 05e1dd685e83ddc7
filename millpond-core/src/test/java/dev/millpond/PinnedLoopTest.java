package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PinnedLoopTest extends Fixture {

    @Test
    void tasksAndTimersShareOneNamedThreadAndItsLocals() throws Exception {
        Group loop = pinned(pool(2, 2));
        var local = new ThreadLocal<String>();
        Thread thread = loop.submit(() -> {
                    local.set("set up");
                    return Thread.currentThread();
                })
                .get();
        BlockingQueue<List<Object>> seen = new LinkedBlockingQueue<>();
        Runnable look = () -> seen.add(Arrays.asList(Thread.currentThread(), local.get()));
        loop.execute(look);
        loop.post(look);
        loop.postAfter(ofMillis(1), look);
        loop.postEvery(ofMillis(1), look);

        assertThat(thread.getName()).isEqualTo("device");
        for (int i = 0; i < 10; i++) {
            assertThat(seen.take()).containsExactly(thread, "set up");
        }
    }

    @Test
    void itRunsTasksAndTimersWhileEveryWorkerIsBlocked() throws Exception {
        Pool pool = pool(1, 1);
        occupy(pool, 1);
        Group loop = pinned(pool);

        assertThat(loop.submit(() -> "task").get()).isEqualTo("task");
        assertThat(loop.schedule(() -> "timer", 1, MILLISECONDS).get()).isEqualTo("timer");
        assertThat(pool.snapshot().workers()).isOne();
    }

    @Test
    void itsThreadTakesNoWorkersPlaceAndNoneOfThePoolsWork() throws Exception {
        Pool pool = pool(0, 2);
        Group loop = pinned(pool);
        Gate loopsGate = occupy(loop, 1);
        Gate workers = occupy(pool, 2);
        Job<Thread> pending = pool.submit(Thread::currentThread);
        loopsGate.open();
        Thread pinned = loop.submit(Thread::currentThread).get();
        Threads.awaitParked(pinned);

        workers.open();
        assertThat(pending.get()).isNotSameAs(pinned);
    }

    @Test
    void itsThreadOutlastsIdlenessAndFailuresAndEndsWithTheLoop() throws Exception {
        var failures = new Failures();
        Pool pool = build(Pool.builder().threads(0, 1).keepAlive(ofMillis(1)).errorHandler(failures));
        Group loop = pinned(pool);
        var local = new ThreadLocal<String>();
        loop.execute(() -> local.set("set up"));
        Thread thread = loop.submit(Thread::currentThread).get();
        loop.execute(throwing(new StackOverflowError()));
        failures.awaitOnly();
        thread.interrupt();

        // Each time a worker retires, the loop has been idle for longer than the keep-alive time.
        for (int i = 0; i < 3; i++) {
            pool.submit(NOTHING).get();
            eventually(() -> assertThat(Threads.workersOf(pool)).isEmpty());
        }
        assertThat(loop.submit(local::get).get()).isEqualTo("set up");

        loop.close();
        eventually(() -> assertThat(thread.isAlive()).isFalse());
    }

    @Test
    void codeCanAskWhetherItIsOnAGivenLoop() throws Exception {
        Pool pool = pool(1, 1);
        Group pinned = pinned(pool);
        Group plain = pool.group("plain").limit(1).build();
        Group child = plain.group("child").build();
        Callable<List<Group>> current = () ->
                Stream.of(pool, pinned, plain, child).filter(Group::isCurrent).toList();

        assertThat(current.call()).isEmpty();
        assertThat(pinned.submit(current).get()).containsExactly(pool, pinned);
        assertThat(plain.submit(current).get()).containsExactly(pool, plain);
        assertThat(child.schedule(current, 1, MILLISECONDS).get()).containsExactly(pool, plain, child);
        assertThat(pool.submit(current).get()).containsExactly(pool);
        assertThat(pool(1, 1).submit(current).get()).isEmpty();
    }

    @Test
    void itsLimitCannotBeRaised() {
        Group loop = pinned(pool(0, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> loop.setLimit(2)).withMessageContainingAll("pinned", "2");
        assertThat(loop.limit()).isOne();
    }

    private static Group pinned(Pool pool) {
        return pool.group("loop").pinned("device").build();
    }
}
