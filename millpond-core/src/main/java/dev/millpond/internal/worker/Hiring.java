package dev.millpond.internal.worker;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Fills a vacancy with a thread. If that fails, the work stays queued for the other workers, and hiring pauses until the
 * supervisor tries again.
 */
final class Hiring {
    private static final long RETRY_NANOS = 50_000_000;

    private final Engine engine;
    private final AtomicLong retryAt = new AtomicLong(NEVER);
    private final AtomicBoolean failing = new AtomicBoolean();

    Hiring(Engine engine) {
        this.engine = engine;
    }

    /** Starts a worker from the calling thread, or throws what prevented it. */
    void startWorker() {
        engine.crew.start(engine.settings.threads()::worker, this::becomeWorker);
    }

    private void becomeWorker() {
        Worker worker;
        try {
            worker = new Worker(engine);
        } catch (Throwable failure) {
            if (failed(failure)) {
                hire();
            }
            return;
        }
        worker.work();
    }

    /** Fills a vacancy that {@link Idlers#call} gave to the caller. */
    void hire() {
        ThreadMaker threads = engine.settings.threads();
        if (threads.hasFactory()) {
            attempt(() -> engine.crew.start(threads::starter, this::hireHere));
        } else {
            hireHere();
        }
    }

    private void hireHere() {
        attempt(() -> {
            startWorker();
            failing.set(false);
            // It may now have the wrong daemon status.
            engine.supervisor.rouse();
        });
    }

    private void attempt(Runnable start) {
        while (true) {
            try {
                start.run();
                return;
            } catch (Throwable failure) {
                if (!failed(failure)) {
                    return;
                }
            }
        }
    }

    /** Gives up a vacancy for now. Returns true if the caller has it back, as nobody else is left to try again. */
    private boolean failed(Throwable failure) {
        long retry = engine.now() + RETRY_NANOS;
        engine.idlers.abandonHire();
        retryAt.set(retry);
        if (!failing.getAndSet(true)) {
            Log.trouble(engine, "could not start a worker, and will try again", failure);
        }
        engine.callWorkerIfWorkWaits();
        if (engine.supervisor.wakeBy(retry)) {
            return false;
        }
        if (engine.idlers.workers() == 0) {
            engine.clock.parkUntil(retry);
        }
        resumeIfDue(NEVER);
        return engine.idlers.workers() == 0 && !engine.backlog.isEmpty() && engine.idlers.call();
    }

    /** Returns when hiring is to resume, or {@code NEVER} if it is not paused. */
    long retryAt() {
        return retryAt.get();
    }

    void resumeIfDue(long now) {
        long retry = retryAt.get();
        if (retry != NEVER && retry <= now && retryAt.compareAndSet(retry, NEVER)) {
            engine.idlers.resumeHiring();
        }
    }
}
