package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.task.Scene;
import org.jspecify.annotations.Nullable;

/**
 * What a thread is running, and for whom. Each turn has a new one, because storing each task in a young object leaves the
 * collector nothing to track.
 */
public class Frame extends Scene {
    public final Owner owner;

    /** The task. Other threads read it only to report it. */
    protected @Nullable Object entry;

    /** The frame whose task is waiting for this one's, on the same thread. */
    @Nullable
    Frame outer;

    protected boolean owedInterrupt;

    public Frame(Owner owner) {
        this.owner = owner;
    }

    /** Returns the priority of what runs here. */
    protected int rank() {
        return Ranking.NORMAL;
    }

    public final @Nullable Object entry() {
        return entry;
    }

    public final @Nullable Frame outer() {
        return outer;
    }
}
