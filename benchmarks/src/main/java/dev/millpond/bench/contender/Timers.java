package dev.millpond.bench.contender;

/** A running timer. Delays are whole milliseconds, the finest unit that every contender accepts. */
public interface Timers {
    /** Returns the contender's own handle, unwrapped. */
    Object arm(Callback callback, long delayMillis);

    void cancel(Object handle);

    /** Waits until background threads have dealt with all that this thread has armed and cancelled. */
    void settle() throws InterruptedException;
}
