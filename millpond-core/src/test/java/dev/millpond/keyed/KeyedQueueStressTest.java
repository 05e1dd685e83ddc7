package dev.millpond.keyed;

import static dev.millpond.Priority.HIGH;
import static dev.millpond.Priority.LOW;
import static dev.millpond.Priority.NORMAL;
import static dev.millpond.keyed.Ticket.Admission.ACCEPTED;
import static dev.millpond.keyed.Ticket.Admission.DUPLICATE;
import static dev.millpond.keyed.Ticket.Admission.FULL;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.Pool;
import dev.millpond.Priority;
import dev.millpond.Snapshot;
import dev.millpond.keyed.KeyedQueue.Counts;
import dev.millpond.keyed.KeyedQueue.Handler;
import dev.millpond.keyed.Ticket.Admission;
import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Threads;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Several threads use one keyed queue at once, on the real clock. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding only mixes the threads, which may share a processor.
class KeyedQueueStressTest extends Fixture {
    private static final int THREADS = 3;
    private static final int ADDS = 2_000;
    private static final int KEYS = 12;
    private static final int CAPACITY = 8;
    private static final int LIMIT = 2;

    private final Pool pool = pool(4, 4);

    // Each add has its own number as its value.
    private final AtomicIntegerArray processed = new AtomicIntegerArray(THREADS * ADDS);
    private final AtomicIntegerArray timedOut = new AtomicIntegerArray(THREADS * ADDS);
    private final AtomicIntegerArray removed = new AtomicIntegerArray(THREADS * ADDS);

    private final AtomicIntegerArray runsOfKey = new AtomicIntegerArray(KEYS);
    private final AtomicInteger running = new AtomicInteger();
    private final Set<String> violations = ConcurrentHashMap.newKeySet();

    private final Handler<Integer, Integer, Integer> handler = new Handler<>() {
        @Override
        public Integer process(Integer key, Integer value) {
            check(running.incrementAndGet() <= LIMIT, "the limit was passed");
            check(runsOfKey.incrementAndGet(key) == 1, "runs of a key overlapped");
            processed.incrementAndGet(value);
            Threads.spin(value % 16 * 2_000L);
            runsOfKey.decrementAndGet(key);
            running.decrementAndGet();
            return value;
        }

        @Override
        public void timedOut(Integer key, Integer value) {
            timedOut.incrementAndGet(value);
        }
    };

    @Test
    void everyAcceptedTaskEndsInExactlyOneWayWithinTheBounds() throws Exception {
        var queue = KeyedQueue.in(pool)
                .capacity(CAPACITY)
                .limit(LIMIT)
                .timeout(ofNanos(200_000))
                .build(handler);
        Map<Integer, Ticket<Integer>> tickets = new ConcurrentHashMap<>();
        Set<Integer> cancelled = ConcurrentHashMap.newKeySet();
        race(thread -> {
            var random = new Random(thread);
            for (int value = thread * ADDS; value < (thread + 1) * ADDS; value++) {
                Ticket<Integer> ticket = addSomehow(queue, random, value);
                tickets.put(value, ticket);
                switch (random.nextInt(8)) {
                    case 0 -> queue.remove(random.nextInt(KEYS)).ifPresent(removed::incrementAndGet);
                    case 1 -> cancelled.add(ticket.cancel(false) ? value : -1);
                    case 2, 3 -> queue.markReady(random.nextInt(KEYS));
                    default -> Thread.yield();
                }
                Counts counts = queue.counts();
                check(counts.held() + counts.ready() <= CAPACITY, "the capacity was passed");
            }
        });
        queue.closeNow().forEach(task -> removed.incrementAndGet(task.value()));
        finish(pool);

        assertThat(violations).isEmpty();
        tickets.forEach((value, ticket) -> {
            List<Integer> ends = List.of(processed.get(value), timedOut.get(value), removed.get(value));
            if (cancelled.contains(value)) {
                // A cancel also succeeds on a task that has started.
                assertThat(ends).isIn(List.of(0, 0, 0), List.of(1, 0, 0));
            } else {
                assertThat(ends).as("processed, timed out, removed").isEqualTo(endsShownBy(ticket));
            }
        });
        Snapshot snapshot = pool.snapshot();
        assertThat(snapshot.accepted()).isEqualTo(snapshot.completed() + snapshot.cancelled());
    }

    @Test
    void ofManyAddsWithOneKeyOneIsAcceptedAndTheRestAreDuplicatesThoughTheQueueIsFull() throws Exception {
        assertThat(admissionsOfRaces(1, thread -> 0)).containsOnly(List.of(ACCEPTED, DUPLICATE, DUPLICATE));
    }

    @Test
    void ofManyAddsAsManyAreAcceptedAsTheCapacity() throws Exception {
        assertThat(admissionsOfRaces(2, thread -> thread)).containsOnly(List.of(ACCEPTED, ACCEPTED, FULL));
    }

    private List<List<Admission>> admissionsOfRaces(int capacity, IntFunction<Integer> keyOfThread) throws Exception {
        var queues = Stream.generate(
                        () -> KeyedQueue.in(pool).capacity(capacity).build(handler))
                .limit(300)
                .toList();
        Admission[][] admissions = new Admission[queues.size()][THREADS];
        race(thread -> {
            for (int round = 0; round < queues.size(); round++) {
                admissions[round][thread] =
                        queues.get(round).addHeld(keyOfThread.apply(thread), 0).admission();
                Thread.yield();
            }
        });
        queues.forEach(KeyedQueue::closeNow);
        return Stream.of(admissions)
                .map(round -> Stream.of(round).sorted().toList())
                .toList();
    }

    private static Ticket<Integer> addSomehow(KeyedQueue<Integer, Integer, Integer> queue, Random random, int value) {
        int key = random.nextInt(KEYS);
        Priority priority = List.of(HIGH, NORMAL, LOW).get(random.nextInt(3));
        return switch (random.nextInt(6)) {
            case 0 -> queue.addHeld(key, value, priority);
            case 1 -> queue.addHeld(key, value, ofNanos(random.nextInt(250_000)), priority);
            default -> queue.add(key, value, priority);
        };
    }

    private static List<Integer> endsShownBy(Ticket<Integer> ticket) {
        assertThat(ticket.isDone()).isTrue();
        if (!ticket.isAccepted()) {
            return List.of(0, 0, 0);
        }
        if (ticket.isCancelled()) {
            return List.of(0, 0, 1);
        }
        return catchThrowable(ticket::get) == null ? List.of(1, 0, 0) : List.of(0, 1, 0);
    }

    private static void race(Consumer<Integer> racer) throws Exception {
        var start = new CyclicBarrier(THREADS);
        List<Caller<Integer>> callers = IntStream.range(0, THREADS)
                .mapToObj(thread -> Caller.start(() -> {
                    start.await();
                    racer.accept(thread);
                    return thread;
                }))
                .toList();
        for (Caller<Integer> caller : callers) {
            caller.result();
        }
    }

    private void check(boolean holds, String violation) {
        if (!holds) {
            violations.add(violation);
        }
    }
}
