package dev.millpond.keyed;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.Priority;
import dev.millpond.TunedPools;
import dev.millpond.keyed.KeyedQueue.Counts;
import dev.millpond.keyed.Ticket.Admission;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A stream of quick tasks, one of which blocks. Those before it have run without their table's knowing, so each test's first call must bring
 * the table up to date. The clock stands still, or a slow task could end the thread's turn early.
 */
class KeyedStreamTest extends Fixture {
    private static final int TASKS = 20;
    private static final int FINISHED = 3;
    private static final int BLOCKED = 5;
    private static final int UNSTARTED = 7;
    private static final int STARTED = BLOCKED + 1;
    private static final int EXTRA = 100;

    private final ObservedClock clock = new ObservedClock();
    private final Pool pool =
            build(TunedPools.builder(tuning -> tuning.withClock(clock).withParallelism(4))
                    .threads(2, 4));
    private final Group group = pool.group("stream").limit(1).build();
    private final Gate gate = gate();
    private final List<Integer> started = new CopyOnWriteArrayList<>();
    private final List<Integer> timedOut = new CopyOnWriteArrayList<>();
    private final List<Ticket<Integer>> tickets = new ArrayList<>();

    @Test
    void aQueueCountsWhatHasStarted() {
        assertThat(blockedQueue().counts()).isEqualTo(new Counts(0, TASKS - STARTED, 1));
    }

    @Test
    void aQueueHasAPlaceForEachTaskThatHasStarted() {
        var queue = blockedQueue(KeyedQueue.in(group).capacity(TASKS));

        for (int key : range(EXTRA, EXTRA + STARTED)) {
            assertThat(queue.add(key, key).admission()).isEqualTo(Admission.ACCEPTED);
        }
        assertThat(queue.add(-1, -1).admission()).isEqualTo(Admission.FULL);
    }

    @Test
    void onlyATaskThatHasNotStartedCanBeRemoved() throws Exception {
        var queue = blockedQueue();

        assertThat(queue.remove(UNSTARTED)).contains(UNSTARTED);
        assertThat(queue.remove(BLOCKED)).isEmpty();
        assertThat(queue.remove(FINISHED)).isEmpty();

        assertStarts(range(0, UNSTARTED), range(UNSTARTED + 1, TASKS));
    }

    @Test
    void aCancelledTaskIsSkippedAndNoOtherIs() throws Exception {
        blockedQueue();

        assertThat(tickets.get(FINISHED).cancel(false)).isFalse();
        assertThat(tickets.get(STARTED).cancel(false)).isTrue();

        assertStarts(range(0, STARTED), range(STARTED + 1, TASKS));
    }

    @Test
    void aCancelInterruptsTheTaskThatBlocks() throws Exception {
        blockedQueue();

        assertThat(tickets.get(BLOCKED).cancel(true)).isTrue();

        gate.awaitInterrupts(1);
        assertStarts(range(0, TASKS));
    }

    @Test
    void anAddIsMergedOnlyIntoATaskThatHasNotStarted() throws Exception {
        var queue = blockedQueue();

        Ticket<Integer> behind = queue.add(BLOCKED, EXTRA);
        Ticket<Integer> merged = queue.add(UNSTARTED, EXTRA);
        gate.open();

        assertThat(behind.admission()).isEqualTo(Admission.ACCEPTED);
        assertThat(behind.get()).isEqualTo(EXTRA);
        assertThat(merged.admission()).isEqualTo(Admission.JOINED);
        assertThat(merged.get()).isEqualTo(UNSTARTED + EXTRA);
    }

    @Test
    void aKeyThatHasFinishedIsFree() throws Exception {
        assertThat(blockedQueue().add(FINISHED, EXTRA).admission()).isEqualTo(Admission.ACCEPTED);

        assertStarts(range(0, TASKS), List.of(EXTRA));
    }

    @Test
    void aHigherPriorityStartsNext() throws Exception {
        var unused = blockedQueue().add(EXTRA, EXTRA, Priority.HIGH);

        assertStarts(range(0, STARTED), List.of(EXTRA), range(STARTED, TASKS));
    }

    @Test
    void onlyTheTasksThatHaveNotStartedTimeOut() throws Exception {
        blockedQueue(KeyedQueue.in(group).timeout(Duration.ofMinutes(1)));

        clock.advance(Duration.ofMinutes(1));
        eventually(() -> assertThat(tickets.subList(STARTED, TASKS)).allMatch(Ticket::isDone));

        assertStarts(range(0, STARTED));
        assertThat(timedOut).isEqualTo(range(STARTED, TASKS));
    }

    @Test
    void closeNowReturnsTheTasksThatHaveNotStarted() throws Exception {
        assertThat(blockedQueue().closeNow()).map(KeyedTask::key).isEqualTo(range(STARTED, TASKS));

        assertStarts(range(0, STARTED));
    }

    @Test
    void anotherWorkerTakesOverAQueue() throws Exception {
        blockedQueue();

        assertAnotherWorkerStartsTheRest();
    }

    @Test
    void anExecutorCountsWhatHasStarted() {
        assertThat(blockedExecutor(KeyedExecutor.in(group)).pending()).isEqualTo(TASKS - STARTED);
    }

    @Test
    void anExecutorHasAPlaceForEachTaskThatHasStarted() {
        var executor = blockedExecutor(KeyedExecutor.in(group).capacity(TASKS));

        for (int key : range(EXTRA, EXTRA + STARTED)) {
            assertThat(executor.offer(key, () -> {})).isTrue();
        }
        assertThat(executor.offer(-1, () -> {})).isFalse();
    }

    @Test
    void aKeyHasAPlaceOnceItsTaskHasStarted() {
        var executor = blockedExecutor(KeyedExecutor.in(group).capacityPerKey(1));

        assertThat(executor.offer(BLOCKED, () -> {})).isTrue();
        assertThat(executor.offer(FINISHED, () -> {})).isTrue();
        assertThat(executor.offer(UNSTARTED, () -> {})).isFalse();
    }

    @Test
    void anExecutorDiscardsTheTasksThatHaveNotStarted() throws Exception {
        blockedExecutor(KeyedExecutor.in(group));

        assertThat(group.discardPending()).hasSize(TASKS - STARTED);

        assertStarts(range(0, STARTED));
    }

    @Test
    void anotherWorkerTakesOverAnExecutor() throws Exception {
        blockedExecutor(KeyedExecutor.in(group));

        assertAnotherWorkerStartsTheRest();
    }

    @Test
    void anotherWorkerTakesAKeyThatHasFinishedButNotTheOneThatBlocks() throws Exception {
        var executor = blockedExecutor(KeyedExecutor.in(group));
        executor.execute(BLOCKED, () -> run(EXTRA + 1));
        executor.execute(FINISHED, () -> run(EXTRA));

        group.setLimit(2);

        eventually(() -> assertThat(started).contains(EXTRA));
        assertThat(executor.pending()).isOne();
        assertStarts(range(0, TASKS), List.of(EXTRA, EXTRA + 1));
    }

    @Test
    void tasksOfTwoExecutorsThatFillTheLimitCannotBothWaitForTheOther() throws Exception {
        group.setLimit(2);
        KeyedExecutor<String> one = KeyedExecutor.in(group).build();
        KeyedExecutor<String> other = KeyedExecutor.in(group).build();
        var bothRun = new CyclicBarrier(2);

        Job<Boolean> first = one.submit("waiter", () -> isRefused(bothRun::await, other));
        Job<Boolean> second = other.submit("waiter", () -> isRefused(bothRun::await, one));

        // The first to be refused frees its place, so the other's wait may end well.
        assertThat(List.of(first.get(), second.get())).contains(true);
    }

    @Test
    void aJobThatAKeyedTaskWaitsForCannotWaitForAnotherKeyAtTheLimit() throws Exception {
        group.setLimit(2);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        var plainRuns = new CountDownLatch(1);
        var bothRun = new CyclicBarrier(2);
        Job<Boolean> plain = group.submit(() -> {
            plainRuns.countDown();
            return isRefused(bothRun::await, executor);
        });
        awaitZero(plainRuns);

        Job<Boolean> keyed = executor.submit("waiter", () -> {
            bothRun.await();
            return plain.get();
        });

        assertThat(keyed.get()).isTrue();
    }

    @Test
    void collidingKeysThatHaveEndedMayBeChanged() {
        List<ByteBuffer> keys = IntStream.range(0, TASKS)
                // The bytes differ, and the hashes do not.
                .mapToObj(i -> ByteBuffer.wrap(
                        new byte[] {(byte) (31 * (i % 5)), (byte) -(i % 5), (byte) (31 * (i / 5)), (byte) -(i / 5)}))
                .toList();
        assertThat(keys.stream().map(Object::hashCode).distinct()).hasSize(1);
        KeyedQueue<ByteBuffer, Integer, Integer> queue = KeyedQueue.in(group).build((key, value) -> {
            run(value);
            return value;
        });
        streamUntilBlocked(i -> tickets.add(queue.add(keys.get(i), i)));

        keys.subList(0, BLOCKED).forEach(key -> key.put(0, Byte.MAX_VALUE));

        for (int i : range(STARTED, TASKS)) {
            assertThat(queue.peek(keys.get(i))).contains(i);
        }
    }

    @Test
    void aQueueIsFullOnceManyTimeOutsWaitForItsHandler() throws Exception {
        group.pause();
        KeyedQueue<Integer, Integer, Integer> queue = KeyedQueue.in(group)
                .capacity(600)
                .timeout(Duration.ofSeconds(1))
                .build(new KeyedQueue.Handler<>() {
                    @Override
                    public Integer process(Integer key, Integer value) {
                        return value;
                    }

                    @Override
                    public void timedOut(Integer key, Integer value) {}
                });
        for (int round = 0; round < 2; round++) {
            assertThat(range(0, 600)).allMatch(key -> queue.addHeld(key, key).isAccepted());
            clock.advance(Duration.ofSeconds(1));
            eventually(() -> assertThat(queue.counts().held()).isZero());
        }
        assertThat(queue.add(0, 0).admission()).isEqualTo(Admission.FULL);

        group.resume();
        queue.drain();
        assertThat(queue.add(0, 0).get()).isZero();
    }

    @Test
    void theStagesOfTwoJobsThatFillTheLimitCannotBothWait() throws Exception {
        group.setLimit(2);
        group.pause();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        var bothRun = new CyclicBarrier(2);
        List<CompletableFuture<Boolean>> stages = Stream.of("one", "other")
                .map(key -> executor.submit(key, () -> key)
                        .stage()
                        .thenApply(done -> {
                            try {
                                return isRefused(bothRun::await, executor);
                            } catch (Exception unexpected) {
                                throw new AssertionError(unexpected);
                            }
                        })
                        .toCompletableFuture())
                .toList();

        group.resume();

        assertThat(List.of(stages.get(0).get(), stages.get(1).get())).contains(true);
    }

    @Test
    void aRunnerWhoseJobHasEndedIsNoReasonToRefuseTheNextWait() throws Exception {
        group.setLimit(2);
        KeyedExecutor<String> one = KeyedExecutor.in(group).build();
        KeyedExecutor<String> other = KeyedExecutor.in(group).build();

        Job<Integer> waiter = one.submit("waiter", () -> {
            int sum = 0;
            for (int round = 0; round < 200; round++) {
                sum += one.submit("awaited", () -> 1).get()
                        + other.submit("awaited", () -> 1).get();
            }
            return sum;
        });

        assertThat(waiter.get()).isEqualTo(400);
    }

    private static boolean isRefused(Callable<?> meeting, KeyedExecutor<String> executor) throws Exception {
        meeting.call();
        Job<Boolean> awaited = executor.submit("awaited", () -> false);
        try {
            return awaited.get();
        } catch (IllegalStateException refusal) {
            assertThat(refusal).hasMessageContaining("has no room");
            return true;
        }
    }

    private KeyedQueue<Integer, Integer, Integer> blockedQueue() {
        return blockedQueue(KeyedQueue.in(group));
    }

    private KeyedQueue<Integer, Integer, Integer> blockedQueue(KeyedQueueBuilder builder) {
        KeyedQueue<Integer, Integer, Integer> queue = builder.buildMerging(Integer::sum, new KeyedQueue.Handler<>() {
            @Override
            public Integer process(Integer key, Integer value) {
                run(value);
                return value;
            }

            @Override
            public void timedOut(Integer key, Integer value) {
                timedOut.add(value);
            }
        });
        streamUntilBlocked(key -> tickets.add(queue.add(key, key)));
        return queue;
    }

    private KeyedExecutor<Integer> blockedExecutor(KeyedExecutorBuilder builder) {
        KeyedExecutor<Integer> executor = builder.build();
        streamUntilBlocked(key -> executor.execute(key, () -> run(key)));
        return executor;
    }

    private void streamUntilBlocked(IntConsumer add) {
        group.pause();
        IntStream.range(0, TASKS).forEach(add);
        group.resume();
        gate.awaitArrivals(1);
    }

    private void run(int value) {
        started.add(value);
        if (value == BLOCKED) {
            gate.hold();
        }
    }

    private void assertAnotherWorkerStartsTheRest() throws InterruptedException {
        group.setLimit(2);

        eventually(() -> assertThat(started).isEqualTo(range(0, TASKS)));
        assertStarts(range(0, TASKS));
    }

    /** Lets the stream finish, and checks the values of all that started, in order. */
    @SafeVarargs
    private void assertStarts(List<Integer>... parts) throws InterruptedException {
        List<Integer> expected = new ArrayList<>();
        for (List<Integer> part : parts) {
            expected.addAll(part);
        }
        gate.open();
        finish(group);
        assertThat(started).isEqualTo(expected);
    }

    private static List<Integer> range(int from, int until) {
        return IntStream.range(from, until).boxed().toList();
    }
}
