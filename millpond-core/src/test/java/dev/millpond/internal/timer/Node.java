package dev.millpond.internal.timer;

/** A timer that belongs to no pool and is never run. */
final class Node extends TimerNode {
    Node(long deadline) {
        super(null, (Runnable) () -> {}, false);
        setDeadline(deadline);
    }
}
