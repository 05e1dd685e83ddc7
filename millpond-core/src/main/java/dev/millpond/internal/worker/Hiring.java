package dev.millpond.internal.worker;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Fills a vacancy with a thread. If that fails, the work stays queued for the other workers, and hiring pauses until the
 * supervisor tries again. It never stays paused without a supervisor: then the next submission tries again.
 */
public final class Hiring {
    private static final long RETRY_NANOS = 50_000_000;

    private final Engine engine;

    private final AtomicLong retryAt = new AtomicLong(NEVER);

    /** Whether the last hire failed. A run of failures is reported once. */
    private volatile boolean failing;

    /** A failure that is in the log, and still to be given to the user's handler. */
    private final AtomicReference<@Nullable Throwable> unreported = new AtomicReference<>();

    Hiring(Engine engine) {
        this.engine = engine;
    }

    /** Starts the supervisor ahead of need, since by then it may not be possible to start a thread. */
    void superviseIfElastic() {
        if (engine.headcount.isElastic() && engine.workers() > 0) {
            engine.supervisor.ensureStarted();
        }
    }

    /** Starts the workers that the minimum lacks from the calling thread, or throws what prevented it. */
    public void startMinimum() {
        // Counted, since in a pool that is shut down each would retire at once.
        for (int left = engine.limits().min(); left > 0 && engine.idlers.hireForMinimum(); left--) {
            boolean started = false;
            try {
                started = startWorker();
            } finally {
                if (!started) {
                    engine.idlers.change(Headcount.ABANDON_HIRE);
                    engine.idlers.change(Headcount.RESUME_HIRING);
                }
            }
        }
    }

    /** Returns false if the pool has ended. */
    private boolean startWorker() {
        boolean started = engine.crew.start(engine.settings.threads()::worker, this::becomeWorker);
        try {
            superviseIfElastic();
            if (engine.settings.threads().hasFactory()) {
                engine.supervisor.wakeBy(engine.now() + RETRY_NANOS);
            }
        } catch (Throwable trouble) {
            // The worker has started, so the caller must not take this for a failed hire.
            Log.trouble(engine, "could not call its supervisor", trouble);
        }
        return started;
    }

    /**
     * Fills the vacancy that {@link Idlers#call} gave to the caller. It throws only if the pool is left without any
     * thread to try again.
     */
    void hire() {
        hire(engine.settings.threads().hasFactory());
    }

    private void hire(boolean throughStarter) {
        try {
            ThreadMaker threads = engine.settings.threads();
            if (!(throughStarter ? engine.crew.start(threads::starter, () -> hire(false)) : startWorker())) {
                engine.idlers.change(Headcount.ABANDON_HIRE);
            }
        } catch (Throwable failure) {
            if (!retryLater(failure) && engine.workers() == 0) {
                throw failure;
            }
        }
    }

    private void becomeWorker() {
        Worker worker;
        try {
            worker = new Worker(engine);
        } catch (Throwable failure) {
            retryLater(failure);
            return;
        }
        failing = false;
        worker.work();
    }

    /** Gives the vacancy back, and returns whether the supervisor will try again. */
    private boolean retryLater(Throwable failure) {
        engine.idlers.change(Headcount.ABANDON_HIRE);
        boolean supervised = false;
        try {
            if (!failing) {
                failing = true;
                report("could not start a worker, and will try again", failure);
            }
            long retry = engine.now() + RETRY_NANOS;
            retryAt.set(retry);
            supervised = engine.supervisor.wakeBy(retry);
        } finally {
            if (!supervised) {
                engine.idlers.change(Headcount.RESUME_HIRING);
            }
        }
        return supervised;
    }

    /** Logs a failed thread start, and keeps it for the user's handler. */
    void report(String what, Throwable failure) {
        unreported.set(failure);
        Log.trouble(engine, what, failure);
    }

    /** Tells the user's handler of a failed thread start. Only a worker may: whoever met the failure must not run user code. */
    void tellHandler() {
        Throwable failure = unreported.get();
        if (failure != null && unreported.compareAndSet(failure, null)) {
            engine.settings.failures().threadFailed(engine, failure);
        }
    }

    /** Takes a factory's thread that died before it became a worker for a failed hire. Returns when to look again. */
    long checkArrivals(long now) {
        long next = NEVER;
        if (engine.settings.threads().hasFactory()) {
            for (Thread thread : engine.crew.expected()) {
                next = now + RETRY_NANOS;
                if (engine.crew.dropIfLost(thread)) {
                    retryLater(new IllegalStateException("Thread " + Log.quote(thread.getName())
                            + " from the threadFactory ended without running the Runnable that it was given"));
                }
            }
        }
        return next;
    }

    /** Returns when hiring is to resume, or {@code NEVER} if it is not paused. */
    long retryAt() {
        return retryAt.get();
    }

    void resumeIfDue(long now) {
        long retry = retryAt.get();
        if (retry != NEVER && retry <= now && retryAt.compareAndSet(retry, NEVER)) {
            engine.idlers.change(Headcount.RESUME_HIRING);
        }
    }
}
