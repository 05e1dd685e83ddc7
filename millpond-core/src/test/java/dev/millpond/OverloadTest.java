package dev.millpond;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A producer that is far faster than the group that it feeds. */
class OverloadTest extends Fixture {
    private static final int CAPACITY = 500;
    private static final int LIMIT = 2;

    private final Pool pool = pool(3, 3);
    private final Group slow =
            pool.group("slow").limit(LIMIT).capacity(CAPACITY).build();

    @Test
    void theQueueNeverPassesTheCapacityWhateverTheProducersChoose() throws Exception {
        var accepted = new AtomicInteger();
        var finished = new AtomicInteger();
        Runnable task = () -> {
            LockSupport.parkNanos(100_000);
            finished.incrementAndGet();
        };
        Function<Callable<Boolean>, Caller<?>> produce = submission -> Caller.start(() -> {
            while (finished.get() < 2 * CAPACITY) {
                if (submission.call()) {
                    assertThat(accepted.incrementAndGet() - finished.get()).isLessThanOrEqualTo(CAPACITY + LIMIT);
                    assertThat(slow.snapshot().pending()).isLessThanOrEqualTo(CAPACITY);
                }
            }
            return null;
        });
        for (Caller<?> producer : List.of(
                produce.apply(() -> slow.offer(task)),
                produce.apply(() -> slow.offer(task, ofMillis(1))),
                produce.apply(() -> catchThrowable(() -> slow.execute(task)) == null))) {
            producer.result();
        }
        finish(slow);
        assertThat(finished).hasValue(accepted.get());
    }

    @Test
    void timersAndOtherGroupsCarryOnWhileItIsFull() throws Exception {
        var ticks = new Semaphore(0);
        slow.postEvery(ofMillis(1), ticks::release);
        for (int i = 0; i < CAPACITY; i++) {
            slow.offer(this::workAndRefill);
        }
        ticks.drainPermits();

        assertThat(ticks.tryAcquire(5, 30, SECONDS)).isTrue();
        assertThat(slow.schedule(() -> "timer", 1, MILLISECONDS).get()).isEqualTo("timer");
        assertThat(pool.submit(() -> "pool").get()).isEqualTo("pool");
        assertThat(pool.group("other").capacity(1).build().submit(() -> "other").get())
                .isEqualTo("other");
    }

    private void workAndRefill() {
        LockSupport.parkNanos(100_000);
        slow.offer(this::workAndRefill);
        slow.offer(this::workAndRefill);
    }
}
