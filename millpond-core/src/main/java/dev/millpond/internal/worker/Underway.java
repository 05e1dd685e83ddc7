package dev.millpond.internal.worker;

import java.util.concurrent.atomic.AtomicLong;

/** Counts what a pool's drain waits for besides tasks: what follows from time-outs, and groups that have I/O in flight. */
public final class Underway {
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLong ended = new AtomicLong();

    Underway() {}

    public void begin() {
        begun.incrementAndGet();
    }

    public void end() {
        ended.incrementAndGet();
    }

    public boolean isNone() {
        return ended.get() == begun.get();
    }

    /** Returns whether the tasks were idle at some moment, with nothing under way then. */
    boolean isIdleWith(Accounts tasks) {
        long endedBefore = ended.get();
        return tasks.isIdle() && begun.get() == endedBefore;
    }
}
