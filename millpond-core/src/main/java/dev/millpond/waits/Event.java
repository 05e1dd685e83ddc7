package dev.millpond.waits;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.wait.Blocker;
import dev.millpond.internal.wait.Signals;
import java.time.Duration;

/**
 * A flag that watches and threads can wait for. They are served in the order that they began to wait. What a thread did before
 * {@link #set} <i>happens-before</i> each wait that this satisfies.
 */
public final class Event extends Waitable {
    private final Signals signals;

    private Event(Signals signals) {
        super(signals);
        this.signals = signals;
    }

    /**
     * Makes an event that satisfies every wait from when it is set until it is reset.
     *
     * @param set whether it starts set
     * @return the event
     */
    public static Event manualReset(boolean set) {
        return new Event(Signals.event(set, false));
    }

    /**
     * Makes an event that satisfies one wait, and is reset by that. With nobody waiting it stays set, and setting it again adds nothing.
     *
     * @param set whether it starts set
     * @return the event
     */
    public static Event autoReset(boolean set) {
        return new Event(Signals.event(set, true));
    }

    /** Sets the event. That queues callbacks, and never runs one. */
    public void set() {
        signals.release(1);
    }

    /** Clears the event. */
    public void reset() {
        signals.clear();
    }

    /**
     * Looks at the event without resetting it.
     *
     * @return whether it is set
     */
    public boolean isSet() {
        return signals.count() > 0;
    }

    /**
     * Makes a wait that ends at once.
     *
     * @return whether the event was set; an auto-reset one is then reset
     */
    public boolean poll() {
        return Blocker.poll(signals);
    }

    /**
     * Blocks until the event satisfies this wait.
     *
     * @throws InterruptedException if the caller is interrupted; it has then taken nothing
     */
    public void await() throws InterruptedException {
        Blocker.await(signals, Long.MAX_VALUE);
    }

    /**
     * Does {@link #await()} for at most the given time.
     *
     * @param patience how long to wait
     * @return whether the event satisfied the wait in that time
     * @throws InterruptedException if the caller is interrupted; it has then taken nothing
     */
    public boolean await(Duration patience) throws InterruptedException {
        return Blocker.await(signals, Arguments.nanos("patience", patience));
    }
}
