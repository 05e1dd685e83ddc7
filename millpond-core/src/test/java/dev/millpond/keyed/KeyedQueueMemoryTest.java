package dev.millpond.keyed;

import static dev.millpond.keyed.Ticket.Admission.FULL;
import static dev.millpond.keyed.Ticket.Admission.JOINED;
import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Pool;
import dev.millpond.TunedPools;
import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.ForkedJvm;
import dev.millpond.support.ObservedClock;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A keyed queue's memory follows the tasks that it holds now. */
class KeyedQueueMemoryTest extends Fixture {

    @Test
    void thePoolsLimitOnItsBacklogRefusesAddsUntilTasksLeave() throws Exception {
        Pool pool = build(
                TunedPools.builder(tuning -> tuning.withPendingLimit(6_000).withChunkSize(16)));
        KeyedQueue<Integer, String, String> queue = KeyedQueue.in(pool).buildSharing((key, value) -> value);
        KeyedQueue<Integer, String, String> other = KeyedQueue.in(pool).build((key, value) -> value);
        for (int round = 0; round < 3; round++) {
            long accepted = IntStream.range(0, 10_000)
                    .takeWhile(key -> queue.addHeld(key, "held").isAccepted())
                    .count();
            assertThat(accepted).isBetween(3_000L, 5_000L);

            Ticket<String> refused = other.add(-1, "refused");
            assertThat(refused.admission()).isEqualTo(FULL);
            assertThatThrownBy(refused::get).hasMessageContaining("pool's limit");
            assertThat(queue.addHeld(0, "shared").admission()).isEqualTo(JOINED);

            IntStream.range(0, (int) accepted).forEach(queue::remove);
            assertThat(other.add(-1, "room").get()).isEqualTo("room");
        }
    }

    @Test
    @Tag("once")
    void ticketsThatHaveEndedHoldNoValueAndTheQueueHoldsNoKey() throws Exception {
        var clock = new ObservedClock();
        var failures = new Failures();
        Pool pool = build(TunedPools.builder(tuning -> tuning.withClock(clock))
                .threads(1, 1)
                .errorHandler(failures));
        KeyedQueue<Object, Object, String> queue =
                KeyedQueue.in(pool).timeout(ofHours(1)).buildMerging((waiting, added) -> added, (key, value) -> "done");
        List<Reference<Object>> keys = new ArrayList<>();
        List<Reference<Object>> values = new ArrayList<>();
        List<Ticket<String>> tickets = new ArrayList<>();
        List<BiConsumer<Object, Ticket<String>>> endings = List.of(
                (key, ticket) -> clock.advance(ofHours(1)),
                (key, ticket) -> queue.markReady(key),
                (key, ticket) -> queue.remove(key),
                (key, ticket) -> ticket.cancel(false));
        endings.forEach(ending -> {
            Object key = watched(keys);
            Ticket<String> ticket = queue.addHeld(key, watched(values));
            tickets.addAll(List.of(ticket, queue.addHeld(key, watched(values))));
            ending.accept(key, ticket);
            eventually(() -> assertThat(ticket).isDone());
        });
        failures.awaitOnly();

        values.forEach(value -> awaitCollected(value));
        assertThat(tickets).hasSize(8);
        tickets.clear();
        keys.forEach(key -> awaitCollected(key));
        assertThat(queue.isClosed()).isFalse();
    }

    @Test
    @Tag("once")
    void aMillionKeysThatPassThroughInBurstsLeaveNothingBehind() throws Exception {
        List<String> output = ForkedJvm.run(Bursts.class, 256);
        assertThat(output).hasSize(1);
        // The table alone has 2 MB of buckets at the peak.
        assertThat(Long.parseLong(output.get(0))).as("bytes retained").isLessThan(500_000);
    }

    private static Object watched(List<Reference<Object>> references) {
        Object object = new Object();
        references.add(new WeakReference<>(object));
        return object;
    }

    static final class Bursts {
        private static final int BURST = 250_000;

        public static void main(String[] args) throws InterruptedException {
            try (Pool pool = Pool.builder().threads(1, 1).daemon(true).build()) {
                KeyedQueue<Integer, String, String> queue =
                        KeyedQueue.in(pool).timeout(ofHours(1)).build((key, value) -> value);
                pass(queue, -100, 0);
                long before = usedHeap();
                for (int burst = 0; burst < 4; burst++) {
                    pass(queue, burst * BURST, (burst + 1) * BURST);
                }
                System.out.println(usedHeap() - before);
            }
        }

        private static void pass(KeyedQueue<Integer, String, String> queue, int from, int to)
                throws InterruptedException {
            if (!IntStream.range(from, to)
                    .allMatch(key -> queue.addHeld(key, "").isAccepted())) {
                throw new AssertionError("An add was refused");
            }
            IntStream.range(from, to).filter(key -> key % 2 == 0).forEach(queue::remove);
            IntStream.range(from, to).filter(key -> key % 2 != 0).forEach(queue::markReady);
            queue.drain();
        }

        private static long usedHeap() {
            System.gc();
            return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        }
    }
}
