package dev.millpond.internal.worker;

import org.jspecify.annotations.Nullable;

/** A stack linked through its sleepers, so that parking allocates nothing and works on a full heap. Not thread-safe. */
final class SleeperStack {
    private @Nullable Sleeper top;
    private int size;

    int size() {
        return size;
    }

    @Nullable
    Sleeper top() {
        return top;
    }

    void push(Sleeper sleeper) {
        sleeper.below = top;
        if (top != null) {
            top.above = sleeper;
        }
        top = sleeper;
        size++;
    }

    /** Removes a sleeper that is on the stack. */
    void remove(Sleeper sleeper) {
        if (sleeper.above == null) {
            top = sleeper.below;
        } else {
            sleeper.above.below = sleeper.below;
        }
        if (sleeper.below != null) {
            sleeper.below.above = sleeper.above;
        }
        sleeper.above = null;
        sleeper.below = null;
        size--;
    }

    void wakeAll() {
        for (Sleeper sleeper = top; sleeper != null; sleeper = sleeper.below) {
            sleeper.wakeNow();
        }
    }
}
