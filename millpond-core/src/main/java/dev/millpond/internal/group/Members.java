package dev.millpond.internal.group;

import dev.millpond.internal.queue.Chain;
import dev.millpond.internal.worker.Log;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A group's objects, and which of them have a callback that could start. Those take turns, one callback each, so a flood from one
 * holds up no other. Guarded by the group's lock.
 *
 * <p><b>Invariant.</b> A source's first call is <i>listed</i>, here or in the {@link Agenda}, exactly while it could start. Each
 * listed call counts as one of the node's {@code due}. A call that is not listed is behind one that is listed or running.
 */
final class Members {
    private static final long LEAST_EXEMPTION = 16;

    private final Node node;

    /** The objects that are open, or have callbacks to come or running. */
    final Chain<Source> all = new Chain<>();

    final Chain<Call> ready = new Chain<>();
    int readyCount;

    /** The pending callbacks that the node's counts leave out. */
    long unlisted;

    /** How many of those the pool has been told not to count against its limit. */
    private long exempted;

    /** The armed waits and the operations in flight. Only an outside event ends these, so the pool must hold the group. */
    int expected;

    int inFlight;
    boolean hasNextTurn;

    /** A runner that has ended its turn. It is put here without the lock; losing one in a race does no harm. */
    volatile @Nullable Runner spare;

    private Members(Node node) {
        this.node = node;
    }

    static Members of(Node node) {
        if (node.members == null) {
            node.members = new Members(node);
        }
        return node.members;
    }

    /** Lists a source's first call. It allocates only for a timer, which on a full heap loses its order instead. */
    void list(Call call) {
        call.source.listing = this;
        try {
            if (!call.hasRun && call.dueAt() != Call.UNTIMED) {
                call.source.listing = node.agenda().add(call, call.dueAt());
            }
        } catch (OutOfMemoryError fullHeap) {
            Log.trouble(node, "could not keep a timer in order", fullHeap);
        }
        if (call.source.listing == this) {
            ready.add(call);
            readyCount++;
        }
        unlisted--;
        node.countPending(0, 1, 0);
    }

    void unlist(Call call) {
        Object listing = Objects.requireNonNull(call.source.listing);
        if (listing == this) {
            ready.remove(call);
            readyCount--;
        } else {
            node.agenda().remove(listing);
        }
        call.source.listing = null;
        unlisted++;
        node.countPending(0, -1, 0);
    }

    /** Returns the call that is to start next, or null if it is the turn of the group's tasks and timers. */
    @Nullable
    Call next() {
        hasNextTurn = !hasNextTurn;
        return !hasNextTurn || node.ownPending() == readyCount ? ready.first() : null;
    }

    /** Counts callbacks that are queued or taken. A flood of them must not have the pool refuse tasks. */
    void countPending(long change) {
        unlisted += change;
        if (Math.abs(unlisted - exempted) >= LEAST_EXEMPTION + exempted / 8 || (unlisted == 0 && exempted != 0)) {
            node.engine().backlog.intake.exempt(unlisted - exempted);
            exempted = unlisted;
        }
    }

    void expect(int change) {
        expected += change;
        try {
            Ending.holdIfNeeded(node);
        } catch (Throwable outOfMemory) {
            expected -= Math.max(0, change);
            if (change > 0) {
                throw outOfMemory;
            }
        }
    }

    void countInFlight(int change) {
        expect(change);
        if (inFlight == 0) {
            node.engine().underway.begin();
        }
        inFlight += change;
        if (inFlight == 0) {
            node.engine().underway.end();
        }
        for (Node above = node; above != null; above = above.up()) {
            above.inFlight += change;
        }
    }
}
