package dev.millpond;

import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A task for a {@link TreeNode}, with all that was seen to happen to it from outside. */
final class TreeTask implements Runnable, Callable<CompletionStage<Void>> {
    enum Fate {
        REFUSED,
        COMPLETED,
        FAILED,
        CANCELLED,
        EXPIRED
    }

    static final class PlannedFailure extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    final TreeNode node;
    final AtomicInteger handedBack = new AtomicInteger();
    final Queue<Throwable> reported = new ConcurrentLinkedQueue<>();

    // Only the submitting thread writes these.
    boolean refused;
    boolean series;
    boolean async;
    Job<?> job;
    long id;
    private int truthfulCancels;
    private boolean futureCancelled;

    private final String name;
    private final Executor stages;
    private final Runnable body;
    private final boolean fails;
    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicBoolean running = new AtomicBoolean();

    TreeTask(TreeNode node, String name, Executor stages, Runnable body, boolean fails) {
        this.node = node;
        this.name = name;
        this.stages = stages;
        this.body = body;
        this.fails = fails;
    }

    /** From a microsecond to two milliseconds, so that it sometimes wins a race and sometimes loses. */
    static Duration aMoment(SplittableRandom random) {
        return Duration.ofNanos(1_000 + random.nextLong(1L << random.nextInt(12, 22)));
    }

    @Override
    public void run() {
        begin();
        end();
    }

    /** As an asynchronous task, it holds its place until another thread ends it. */
    @Override
    public CompletionStage<Void> call() {
        begin();
        return CompletableFuture.runAsync(this::end, stages);
    }

    private void begin() {
        node.enter();
        node.require(!running.getAndSet(true), "overlapped two runs of " + name);
        runs.incrementAndGet();
        body.run();
    }

    private void end() {
        running.set(false);
        node.leave();
        if (fails) {
            throw new PlannedFailure();
        }
    }

    void cancel(SplittableRandom random) throws InterruptedException {
        if (job != null && random.nextBoolean()) {
            futureCancelled |= job.cancel(random.nextBoolean());
        } else if (job != null || id != 0) {
            boolean wait = random.nextInt(4) == 0;
            Cancellation answer = wait ? cancelAndWait() : job != null ? job.tryCancel() : node.group.cancel(id);
            truthfulCancels += answer == Cancellation.CANCELLED ? 1 : 0;
            node.require(!running.get() || (!wait && answer == Cancellation.RUNNING), "said " + answer + " of " + name);
        }
    }

    private Cancellation cancelAndWait() throws InterruptedException {
        return job != null ? job.cancelAndWait() : node.group.cancelAndWait(id);
    }

    /** A posted task that never ran and of which nothing was heard, as when {@code shutdownNow} returns its Future. */
    boolean isUnaccountedFor() {
        return id != 0 && runs.get() + truthfulCancels + handedBack.get() + reported.size() == 0;
    }

    /** Checks that all the evidence points to one ending, and gives that. Call this once the pool has terminated. */
    Fate fate() {
        if (refused) {
            check(runs.get() + handedBack.get() + reported.size() == 0, "was refused, yet taken");
            return Fate.REFUSED;
        }
        check(job == null || job.isDone(), "never ended");
        Throwable failure = job != null ? catchThrowable(job::get) : reported.peek();
        boolean expired = failure != null && (job != null ? failure.getCause() : failure) instanceof TimeoutException;
        if (series) {
            check(failure != null, "is a series that ended by itself");
            return expired ? Fate.EXPIRED : job.isCancelled() ? Fate.CANCELLED : Fate.FAILED;
        }

        int prevented = truthfulCancels + handedBack.get() + (isUnaccountedFor() ? 1 : 0);
        // A Future's cancel, a time limit, and for an asynchronous task a forced stop, can also end one that has
        // started.
        boolean stopped = async
                && runs.get() == 1
                && !futureCancelled
                && job.isCancelled()
                && node.path.stream().anyMatch(above -> above.forcedToStop);
        int cutShort = (futureCancelled || stopped ? 1 : 0) + (expired ? 1 : 0);
        check(prevented + cutShort <= 1 && prevented + runs.get() <= 1, "ended twice");
        check(prevented + cutShort + runs.get() > 0, "was lost");
        boolean cancelled = prevented > 0 || futureCancelled || stopped;
        check(job == null || job.isCancelled() == cancelled, "has a Future that disagrees");
        if (cancelled || expired) {
            return cancelled ? Fate.CANCELLED : Fate.EXPIRED;
        }
        check(fails == (failure != null) && reported.size() <= 1, "did not have its failure told once");
        return fails ? Fate.FAILED : Fate.COMPLETED;
    }

    private void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(name + " of " + node + " " + otherwise + ". Runs: " + runs + ", handed back: "
                    + handedBack + ", truthful cancels: " + truthfulCancels + ", Future cancelled: " + futureCancelled
                    + ", reported: " + reported + ", id: " + id + ", Future: " + job);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
