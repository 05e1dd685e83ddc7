package dev.millpond.internal.sizing;

/** A simulated worker during one callback. */
final class Worker {
    static final long NEVER = -1;

    final Machine machine;

    boolean blocked;

    /** What it can be seen to wait for, or null. */
    Object blocker;

    /** The machine's {@link Machine#served} when it was last woken. */
    long servedAtWaking = NEVER;

    /** When a sample first found it in this callback. */
    long firstSeen = NEVER;

    /** Since when every sample has found it blocked. */
    long seenBlockedSince = NEVER;

    Worker(Machine machine) {
        this.machine = machine;
    }

    void block(Object visibleBlocker) {
        blocked = true;
        blocker = visibleBlocker;
    }

    void resume(Runnable then) {
        blocked = false;
        servedAtWaking = machine.served();
        then.run();
    }
}
