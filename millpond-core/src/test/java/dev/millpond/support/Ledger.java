package dev.millpond.support;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.Snapshot;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Submits a random mix of work to a pool, and afterwards checks that each task ended in exactly one way. */
public final class Ledger {
    private static final class Entry implements Runnable {
        final AtomicInteger runs = new AtomicInteger();
        Job<?> job;
        boolean refused;
        boolean cancelled;

        @Override
        public void run() {
            runs.incrementAndGet();
        }
    }

    private final Pool pool;
    private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> returned = new ConcurrentLinkedQueue<>();

    public Ledger(Pool pool) {
        this.pool = pool;
    }

    /** Submits one task, at once or with a short delay, and sometimes cancels it. */
    public void submitOne(SplittableRandom random) {
        var entry = new Entry();
        entries.add(entry);
        try {
            switch (random.nextInt(3)) {
                case 0 -> pool.execute(entry);
                case 1 -> entry.job = pool.submit(entry);
                default -> entry.job = pool.schedule(entry, random.nextLong(1L << random.nextInt(22)), NANOSECONDS);
            }
        } catch (RejectedExecutionException e) {
            entry.refused = true;
        }
        if (entry.job != null && random.nextInt(4) == 0) {
            entry.cancelled = entry.job.cancel(random.nextBoolean());
        }
    }

    public void shutdownNow() {
        returned.addAll(pool.shutdownNow());
    }

    /** Call this once the submitters have ended and the pool has terminated. */
    public void assertBalanced() {
        Set<Object> handedBack = new HashSet<>(returned);
        assertThat(handedBack.size()).as("distinct tasks returned").isEqualTo(returned.size());

        long refused = 0;
        long dropped = 0;
        for (Entry entry : entries) {
            boolean wasReturned = handedBack.remove(entry.job == null ? entry : entry.job);
            assertEndedOnce(entry, wasReturned);
            refused += entry.refused ? 1 : 0;
            dropped += entry.cancelled || wasReturned ? 1 : 0;
        }
        assertThat(handedBack).as("returned but never submitted").isEmpty();

        long accepted = entries.size() - refused;
        Snapshot totals = pool.snapshot();
        assertThat(totals)
                .as("accepted, completed, cancelled, refused, pending, scheduled and failed in %s", totals)
                .extracting(
                        Snapshot::accepted,
                        Snapshot::completed,
                        Snapshot::cancelled,
                        Snapshot::refused,
                        Snapshot::pending,
                        Snapshot::scheduled,
                        Snapshot::failed)
                .containsExactly(accepted, accepted - dropped, dropped, refused, 0L, 0L, 0L);
    }

    private static void assertEndedOnce(Entry entry, boolean returned) {
        int runs = entry.runs.get();
        // A cancel also succeeds on a task that is running, so a cancelled task may have run.
        boolean endedOnce =
                entry.cancelled ? runs <= 1 && !returned : runs + (returned ? 1 : 0) + (entry.refused ? 1 : 0) == 1;
        boolean futureAgrees =
                entry.job == null || (entry.job.isDone() && entry.job.isCancelled() == (entry.cancelled || returned));
        if (!endedOnce || !futureAgrees) {
            throw new AssertionError("runs: " + runs + ", refused: " + entry.refused + ", cancelled: " + entry.cancelled
                    + ", returned: " + returned + ", future: " + entry.job);
        }
    }
}
