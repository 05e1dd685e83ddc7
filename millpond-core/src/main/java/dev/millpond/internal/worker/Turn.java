package dev.millpond.internal.worker;

/** A claim on a thread, which a group places in {@link Turns} instead of its tasks. */
public abstract class Turn extends Frame implements Runnable {
    /** Whether another thread was taking the same tasks. */
    protected boolean wasShared;

    protected Turn(Owner owner) {
        super(owner);
    }

    /** Runs at most {@code allowance} callbacks on the calling thread, and returns how many. It never throws. */
    public abstract int take(Seat seat, int allowance);

    /** A turn is a {@code Runnable} only to fit in a lane. */
    @Override
    public final void run() {
        throw new IllegalStateException("A turn is taken, not run");
    }
}
