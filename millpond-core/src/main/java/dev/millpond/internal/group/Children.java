package dev.millpond.internal.group;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A group's children. They are held weakly: whatever a child is doing holds it, so a forgotten idle one is collected, and
 * waking one costs its parent nothing. Guarded by the parent's lock.
 */
final class Children {
    private static final int FIRST_SWEEP = 16;

    private static final class Link extends WeakReference<Node> {
        @Nullable
        Link next;

        Link(Node child, @Nullable Link next) {
            super(child);
            this.next = next;
        }
    }

    final Turnstile turnstile = new Turnstile();

    /** Whether the parent and the groups below it have ever differed in priority. Any tree's lock will do. */
    volatile boolean mixesPriorities;

    /** The runners on their way whose place under the parent's limit a higher priority may take. */
    final Set<Runner> revocable = new LinkedHashSet<>();

    /** The stretches below the parent, if it has a capacity. There is at most one for each thread. */
    final List<Stretch> stretches = new ArrayList<>();

    /** How many children the parent's termination waits for. */
    int closing;

    private @Nullable Link first;
    private int size;
    private int sweepAt = FIRST_SWEEP;

    void add(Node child) {
        if (size >= sweepAt) {
            forEach(live -> {});
        }
        first = new Link(child, first);
        size++;
    }

    /** Visits the children that have not terminated, and forgets the others. */
    void forEach(Consumer<Node> action) {
        Link kept = null;
        for (Link link = first; link != null; link = link.next) {
            Node child = link.get();
            if (child != null && !child.isTerminated()) {
                kept = link;
                action.accept(child);
                continue;
            }
            size--;
            if (kept == null) {
                first = link.next;
            } else {
                kept.next = link.next;
            }
        }
        sweepAt = Math.max(FIRST_SWEEP, size + size / 2);
    }
}
