package dev.millpond.keyed;

import static dev.millpond.support.Eventually.awaitTermination;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.keyed.KeyedQueue.Counts;
import dev.millpond.keyed.KeyedQueue.Handler;
import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A keyed queue's closes, drains and waits, as they race with the ends of its tasks. */
@Tag("once")
@SuppressWarnings("ThreadPriorityCheck") // Yielding only mixes the threads, which may share a processor.
class KeyedQueueRaceTest extends Fixture {
    private final Pool pool = pool(2, 2);

    @Test
    void aDrainByWhoeverHearsOfATimeOutWaitsForTheHandler() throws Exception {
        var handled = new AtomicInteger();
        var queue = KeyedQueue.in(pool).timeout(ofNanos(100_000)).build(new Handler<Integer, String, String>() {
            @Override
            public String process(Integer key, String value) {
                return value;
            }

            @Override
            public void timedOut(Integer key, String value) {
                handled.incrementAndGet();
            }
        });
        for (int round = 1; round <= 200; round++) {
            assertThatThrownBy(queue.addHeld(round, "")::get).hasCauseInstanceOf(TimeoutException.class);
            queue.drain();
            assertThat(handled).hasValue(round);
        }
    }

    @Test
    void aGroupThatIsShutDownAndThenStoppedTerminatesOnlyOnceItsTicketsHaveEnded() throws Exception {
        for (int round = 0; round < 60; round++) {
            Group group = pool.group("round").build();
            Gate gate = gate();
            KeyedQueue<Integer, String, String> queue = KeyedQueue.in(group)
                    .limit(1)
                    .build((key, value) -> {
                        gate.hold();
                        return value;
                    });
            List<Ticket<String>> tickets = add(queue, 200);
            gate.awaitArrivals(1);
            group.shutdown();
            Caller<Boolean> observer = Caller.start(() -> {
                awaitTermination(group);
                return tickets.stream().allMatch(Ticket::isDone);
            });

            group.shutdownNow();
            assertThat(observer.result()).as("all tickets had ended").isTrue();
        }
    }

    @Test
    void closeNowEndsEveryTaskWhereverInItACancelLands() throws Exception {
        for (int round = 0; round < 100; round++) {
            Group group = pool.group("round").build();
            group.pause();
            KeyedQueue<Integer, String, String> queue = KeyedQueue.in(group).build((key, value) -> value);
            queue.addHeld(-1, "held");
            List<Ticket<String>> tickets = add(queue, 2_000);
            long delayNanos = round % 20 * 10_000L;
            var watching = new CountDownLatch(1);
            Caller<Integer> canceller = Caller.start(() -> {
                watching.countDown();
                while (!queue.isClosed()) {
                    Thread.yield();
                }
                Threads.spin(delayNanos);
                return tickets.get(0).cancel(false) ? 1 : 0;
            });

            watching.await();
            assertThat(queue.closeNow().size() + canceller.result()).isEqualTo(2_001);
            assertThat(queue.counts()).isEqualTo(new Counts(0, 0, 0));
            finish(group);
        }
    }

    @Test
    void aWaitThatBecomesHopelessAfterItHasParkedThrowsThen() throws Exception {
        Group group = pool.group("shrinking").limit(2).build();
        KeyedQueue<Integer, String, String> queue =
                KeyedQueue.in(group).timeout(ofHours(1)).build((key, value) -> value);
        Ticket<String> awaited = queue.addHeld(0, "awaited");
        var waiting = new CompletableFuture<Thread>();
        Future<String> waiter = group.submit(() -> {
            waiting.complete(Thread.currentThread());
            return awaited.get();
        });
        Threads.awaitParked(waiting.get());

        group.setLimit(1);
        queue.markReady(0);
        assertThatThrownBy(waiter::get).hasCauseInstanceOf(IllegalStateException.class);
        assertThat(awaited.get()).isEqualTo("awaited");
    }

    private static List<Ticket<String>> add(KeyedQueue<Integer, String, String> queue, int tasks) {
        return IntStream.range(0, tasks).mapToObj(key -> queue.add(key, "")).toList();
    }
}
