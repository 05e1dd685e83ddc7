package dev.millpond.internal.timer;

import java.util.Objects;

/**
 * Triggers that may come due at any time in a window. Nobody need wake before the first window closes, and whoever is awake takes
 * all whose windows have opened, which makes for the fewest wake-ups. Not thread-safe.
 */
final class Roster {
    private static final int TIER = 1;

    private final NodeHeap byClosing = new NodeHeap(TIER);
    private final NodeHeap byOpening = new NodeHeap(TIER);

    long firstClosing() {
        return byClosing.earliest();
    }

    long firstOpening() {
        return byOpening.earliest();
    }

    /** Returns the trigger whose window opens first. There must be one. */
    Trigger first() {
        return ((Trigger.Opening) byOpening.get(0)).trigger;
    }

    boolean isEmpty() {
        return byOpening.size() == 0;
    }

    /** Adds a trigger. If memory runs out, nothing has changed. */
    void add(Trigger trigger, long windowNanos, int armingOrder) {
        if (trigger.opening == null) {
            trigger.opening = new Trigger.Opening(trigger);
        }
        Trigger.Opening opening = trigger.opening;
        opening.setDeadline(trigger.due);
        opening.setArmingOrder(armingOrder);
        trigger.setDeadline(TimerNode.after(trigger.due, windowNanos));
        byOpening.add(opening);
        try {
            byClosing.add(trigger);
        } catch (OutOfMemoryError fullHeap) {
            byOpening.remove(opening.index());
            throw fullHeap;
        }
    }

    void remove(Trigger trigger) {
        byOpening.remove(Objects.requireNonNull(trigger.opening).index());
        byClosing.remove(trigger.index());
        trigger.setPlace(TimerNode.UNARMED, 0);
    }
}
