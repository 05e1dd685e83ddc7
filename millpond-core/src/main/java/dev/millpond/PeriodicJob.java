package dev.millpond;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Engine;
import org.jspecify.annotations.Nullable;

/** A job that arms itself again after each run, so its runs never overlap. */
final class PeriodicJob extends TimedJob<@Nullable Void> {
    private final Engine engine;
    private final long periodNanos;
    private final boolean fixedRate;

    PeriodicJob(Engine engine, Runnable task, long periodNanos, boolean fixedRate) {
        super(engine, task);
        this.engine = engine;
        this.periodNanos = periodNanos;
        this.fixedRate = fixedRate;
    }

    @Override
    public boolean isPeriodic() {
        return true;
    }

    @Override
    protected @Nullable Outcome returned(int runner, @Nullable Object result) {
        long now = engine.now();
        setDeadline(after(fixedRate ? deadline() : now, periodNanos));
        if (!backToWaiting(runner)) {
            return Outcome.CANCELLED;
        }
        boolean armed = false;
        try {
            armed = engine.repeat(this, now);
        } finally {
            if (!armed) {
                cancel(false);
            }
        }
        if (armed && isDone()) {
            // The cancel came just before the arming, and found nothing to disarm.
            engine.disarm(this, false);
        }
        return null;
    }
}
