package dev.millpond.internal.wait;

import dev.millpond.internal.queue.Chain;
import dev.millpond.internal.worker.Engine;

/** One wait, of a watch or of a thread, for one {@link Target}. */
public abstract class Waiter extends Chain.Link<Waiter> {
    /** What a waiter does with a signal. */
    public enum Answer {
        DECLINED,
        TAKEN,
        /** Taken, and {@link #wake} must follow. */
        TAKEN_ASLEEP
    }

    /** The token of a target that has been closed. */
    public static final Object CLOSED = new Object();

    protected Waiter() {}

    /** Takes a signal, unless the wait has ended, and says so. The target's lock is held. If this throws, it did not. */
    protected abstract Answer accept(Object token);

    /** Gets going whoever has accepted a signal, once the target's lock is released. */
    protected abstract void wake();

    /** Returns whether the wait has ended. Whoever ends it does so before removing it from its target. */
    protected abstract boolean hasEnded();

    /** Returns whether the wait may be left with its target after accepting a signal, since it will be added again or removed. */
    protected boolean mayLinger() {
        return false;
    }

    /** Returns the pool whose threads may serve this wait. */
    protected Engine engine() {
        throw new UnsupportedOperationException("A thread can wait only for an event or for permits");
    }

    /** Offers a signal, wakes the taker and returns whether there was one, for a target whose lock is not worth keeping short. */
    public final boolean deliver(Object token) {
        Answer answer = accept(token);
        if (answer == Answer.TAKEN_ASLEEP) {
            wake();
        }
        return answer != Answer.DECLINED;
    }
}
