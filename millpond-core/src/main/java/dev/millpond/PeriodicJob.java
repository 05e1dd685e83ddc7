package dev.millpond;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Owner;
import org.jspecify.annotations.Nullable;

/** A job that arms itself again after each run, so its runs never overlap. It never expires in a queue. */
final class PeriodicJob<T extends @Nullable Object> extends FullJob<T> {
    /** When the next run is due. */
    enum Pace {
        /** A period after the last was due, however many that leaves to catch up on. */
        FIXED_RATE,
        FIXED_DELAY,
        /** As a fixed rate, but the runs that were missed are made as one, and a throw does not end the series. */
        STEADY
    }

    private final long periodNanos;
    private final Pace pace;
    private final boolean isCallable;

    PeriodicJob(
            Group group, Object task, boolean isCallable, Terms terms, Audience audience, long periodNanos, Pace pace) {
        super(group, group.owner(), task, isCallable, withoutQueueLimit(terms), audience);
        this.periodNanos = periodNanos;
        this.pace = pace;
        this.isCallable = isCallable;
    }

    private static Terms withoutQueueLimit(Terms terms) {
        return terms.maxQueueWait() == NEVER ? terms : terms.withMaxQueueWait(NEVER);
    }

    @Override
    public boolean isPeriodic() {
        return true;
    }

    @Override
    protected @Nullable Object invoke(Object task, boolean isCallable) throws Exception {
        if (pace != Pace.STEADY) {
            return super.invoke(task, isCallable);
        }
        setDeadline(lastTickBy(engine().now()));
        try {
            return super.invoke(task, isCallable);
        } catch (Throwable failure) {
            if (!isDone()) {
                report(task, failure);
            }
            return null;
        }
    }

    @Override
    protected @Nullable Outcome returned(int runner, @Nullable Object result) {
        endRunLimit();
        long now = engine().now();
        setDeadline(after(pace == Pace.FIXED_DELAY ? now : deadline(), periodNanos));
        Outcome cutShort = backToWaiting(runner, isCallable);
        if (cutShort == null) {
            repeat(now);
        }
        return cutShort;
    }

    @Override
    public void skipRun() {
        long now = engine().now();
        setDeadline(after(pace == Pace.FIXED_DELAY ? now : lastTickBy(now), periodNanos));
        repeat(now);
    }

    private long lastTickBy(long now) {
        return deadline() + Math.max(0, now - deadline()) / periodNanos * periodNanos;
    }

    private void repeat(long now) {
        boolean armed = false;
        try {
            armed = Owner.of(this).repeat(this, now);
        } finally {
            if (!armed) {
                cancel(false);
            }
        }
    }
}
