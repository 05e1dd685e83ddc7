package dev.millpond;

import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Outcome;
import org.jspecify.annotations.Nullable;

/** A job that arms itself again after each run, so its runs never overlap. */
final class PeriodicJob extends RunnableJob {
    private final long periodNanos;
    private final boolean fixedRate;

    PeriodicJob(Engine engine, Runnable task, long periodNanos, boolean fixedRate) {
        super(engine, task);
        this.periodNanos = periodNanos;
        this.fixedRate = fixedRate;
    }

    @Override
    protected boolean isPeriodic() {
        return true;
    }

    @Override
    @Nullable
    Outcome returned(@Nullable Object result) {
        Engine engine = engine();
        long now = engine.clock.now();
        setDeadline(after(fixedRate ? deadline() : now, periodNanos));
        if (!backToWaiting()) {
            return end(Outcome.CANCELLED, null);
        }
        if (!engine.repeat(this, now)) {
            cancel(false);
        } else if (isDone()) {
            // The cancel came just before the arming, and found nothing to disarm.
            engine.disarm(this);
        }
        return null;
    }
}
