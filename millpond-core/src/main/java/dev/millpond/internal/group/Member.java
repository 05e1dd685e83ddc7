package dev.millpond.internal.group;

import dev.millpond.internal.task.Host;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.timer.TimerNode;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A task that knows where its group keeps it, so that a cancel frees its place at once. */
public abstract class Member extends TimerNode {
    /**
     * The slots of its {@link Line}, its {@link Agenda} or its entry there, or its {@link Runner}. Guarded by the group's
     * lock, except that a runner that has claimed the task writes itself here. While a {@link Dispenser} holds the task, this is that one's.
     */
    public @Nullable Object whereabouts;

    int slot;

    // Links among the armed members of an agenda.
    @Nullable
    Member previous;

    @Nullable
    Member next;

    protected Member(Host host, Object task, boolean isCallable) {
        super(host, task, isCallable);
    }

    /** Returns whether the task has returned a stage, and goes on until that ends. */
    protected boolean awaitsStage() {
        return false;
    }

    /** Has the task end when its stage does, and passes on how before anyone who waits for it hears. */
    protected void endWithStage(Consumer<Outcome> ended) {}
}
