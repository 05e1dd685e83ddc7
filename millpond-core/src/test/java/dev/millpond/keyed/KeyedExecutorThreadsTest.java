package dev.millpond.keyed;

import static dev.millpond.support.Eventually.awaitZero;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Cancellation;
import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.Snapshot;
import dev.millpond.support.Caller;
import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import dev.millpond.support.VirtualThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Order per key on real threads in real time. */
class KeyedExecutorThreadsTest extends Fixture {
    private final Failures failures = new Failures();
    private final Pool pool = build(Pool.builder().threads(0, 64).errorHandler(failures));

    @Test
    @Tag("once")
    void tenThousandKeysKeepTheirOrderWhileOneIsBlockedAndAnotherThrows() throws Exception {
        int keys = 10_000;
        int tasks = 100;
        int blocked = 17;
        int thrower = 42;
        KeyedExecutor<Integer> executor = KeyedExecutor.in(pool).build();
        Gate gate = gate();
        var thrown = new IllegalStateException("the fifth task");
        var othersFinished = new CountDownLatch(keys - 1);
        // Plain, since each task happens-before the next of its key.
        int[] next = new int[keys];

        for (int round = 0; round < tasks; round++) {
            for (int i = 0; i < keys; i++) {
                int key = i;
                int number = round;
                executor.execute(key, () -> {
                    if (key == blocked && number == 0) {
                        gate.hold();
                    }
                    next[key] += next[key] == number ? 1 : tasks;
                    if (key == thrower && number == 4) {
                        throw thrown;
                    }
                    if (number == tasks - 1) {
                        othersFinished.countDown();
                    }
                });
            }
        }

        awaitZero(othersFinished);
        assertThat(executor.pending()).isEqualTo(tasks - 1);
        gate.open();
        executor.drain();
        assertThat(next).containsOnly(tasks);
        assertThat(failures.awaitOnly().cause()).isSameAs(thrown);
    }

    @Test
    void thePoolGrowsWhileKeyedTasksBlock() {
        KeyedExecutor<Integer> executor = KeyedExecutor.in(pool).build();
        Gate gate = gate();

        IntStream.range(0, 80).forEach(i -> executor.execute(i % 40, gate::hold));

        gate.awaitArrivals(40);
        assertThat(executor.pending()).isEqualTo(40);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadGroupGivesEachTaskAFreshThreadAndKeepsTheOrder() throws Exception {
        KeyedExecutor<Integer> executor = KeyedExecutor.in(
                        pool.group("calls").virtualThreads(true).build())
                .build();
        Gate gate = gate();
        List<Thread> threads = new ArrayList<>();
        List<Integer> order = new ArrayList<>();
        IntStream.range(0, 200).forEach(key -> executor.execute(key, gate::hold));
        IntStream.range(0, 50)
                .forEach(number -> executor.execute(0, () -> {
                    threads.add(Thread.currentThread());
                    order.add(number);
                }));

        gate.awaitArrivals(200);
        assertThat(executor.pending()).isEqualTo(50);
        gate.open();
        executor.drain();

        assertThat(order).hasSize(50).isSorted();
        assertThat(threads).doesNotHaveDuplicates().allMatch(VirtualThreads::isVirtual);
    }

    @Test
    void racingSubmittersAndCancelsNeverBreakAKeysOrderOrOverlapItsTasks() throws Exception {
        pool.setThreads(4, 4);
        Group group = pool.group("orders").limit(3).build();
        KeyedExecutor<Account> executor = KeyedExecutor.in(group).build();
        List<Account> accounts = Stream.generate(Account::new).limit(5).toList();
        var start = new CyclicBarrier(Account.SUBMITTERS);

        List<Caller<Integer>> submitters = IntStream.range(0, Account.SUBMITTERS)
                .mapToObj(submitter -> Caller.start(() -> {
                    start.await();
                    return submitAtRandom(executor, accounts, submitter);
                }))
                .toList();
        int expected = 0;
        for (Caller<Integer> submitter : submitters) {
            expected += submitter.result();
        }
        pool.drain();

        assertThat(accounts).allSatisfy(account -> assertThat(account.faults).isEmpty());
        assertThat(accounts.stream().mapToInt(account -> account.runs).sum()).isEqualTo(expected);
        assertThat(failures.reported()).isEmpty();
        for (Snapshot counts : List.of(group.snapshot(), pool.snapshot())) {
            assertThat(counts.accepted()).as("%s", counts).isEqualTo(counts.completed() + counts.cancelled());
        }
    }

    /** Returns how many of its tasks must run. */
    private int submitAtRandom(KeyedExecutor<Account> executor, List<Account> accounts, int submitter)
            throws InterruptedException {
        var random = new Random(submitter);
        int mustRun = 0;
        for (int i = 1; i <= 3_000; i++) {
            Account account = accounts.get(random.nextInt(accounts.size()));
            int number = i;
            Runnable task = () -> {
                account.enter(submitter, number);
                account.leave();
            };
            mustRun++;
            switch (random.nextInt(8)) {
                case 0 ->
                    executor.submitAsync(account, () -> {
                        account.enter(submitter, number);
                        return CompletableFuture.runAsync(account::leave, pool);
                    });
                case 1, 2 -> {
                    Job<Object> job = executor.submit(account, Executors.callable(task));
                    Threads.spin(random.nextInt(5_000));
                    mustRun -= job.tryCancel() == Cancellation.CANCELLED ? 1 : 0;
                }
                default -> executor.execute(account, task);
            }
            if (i % 50 == 0) {
                // Keeps the keys near empty, where they come and go.
                executor.drain(Duration.ofMillis(1));
            }
        }
        return mustRun;
    }

    /** Only its key's order guards the plain fields. */
    private static final class Account {
        static final int SUBMITTERS = 3;

        final Queue<String> faults = new ConcurrentLinkedQueue<>();
        private final AtomicBoolean isBusy = new AtomicBoolean();
        private final int[] latest = new int[SUBMITTERS];
        int runs;

        void enter(int submitter, int number) {
            if (isBusy.getAndSet(true)) {
                faults.add(number + " overlaps another");
            }
            if (number <= latest[submitter]) {
                faults.add(number + " comes after " + latest[submitter]);
            }
            latest[submitter] = number;
            runs++;
            Threads.spin(500);
        }

        void leave() {
            isBusy.set(false);
        }
    }
}
