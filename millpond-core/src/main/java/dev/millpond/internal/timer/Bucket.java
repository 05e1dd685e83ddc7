package dev.millpond.internal.timer;

/** The timers in one slot of a {@link Level}. */
final class Bucket extends NodeList {
    /** No timer here is due before this. Removals leave it alone, so it may be too early. */
    long earliest = TimerNode.NEVER;

    Bucket(int tier) {
        super(tier);
    }
}
