package dev.millpond.internal.group;

import dev.millpond.internal.group.Source.State;
import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Discards.Kind;
import java.util.List;
import java.util.function.Consumer;

/** Closes objects and discards their pending callbacks, for one object or for all of a group's. */
final class Dismissal {
    private Dismissal() {}

    /** What was discarded: how many callbacks in all, and those of them that are tasks, as they were given. */
    record Loss(long callbacks, List<Object> tasks) {}

    /** Takes an object at least as far as the given state. */
    static Loss apply(Source source, State state, boolean discard) {
        Node node = source.node;
        Discards discards = new Discards(node.engine(), false);
        long discarded;
        Mutex lock = node.lock();
        try {
            discarded = dismiss(source, state, discard, discards);
            Dispatch.enlist(node);
            Ending.review(node);
        } finally {
            lock.unlock();
        }
        List<Object> tasks = discards.announce().stream()
                .filter(item -> item.kind() == Kind.TASK)
                .map(Discards.Item::given)
                .toList();
        return new Loss(discarded + tasks.size(), tasks);
    }

    /** Does that to each of a node's own objects. The caller holds the lock, and reviews the node. */
    static void applyToMembers(Node node, State state, boolean discard, Discards discards) {
        if (node.members != null) {
            node.members.all.forEach(source -> dismiss(source, state, discard, discards));
        }
    }

    private static long dismiss(Source source, State state, boolean discard, Discards discards) {
        boolean wasOpen = source.state == State.OPEN;
        if (state.compareTo(source.state) > 0 && (wasOpen || state != State.CLOSED_WITH_GROUP)) {
            source.state = state;
        }
        if (wasOpen && state != State.OPEN) {
            Runnable rest = source.shut(discards);
            if (rest != null) {
                discards.later(rest);
            }
            source.node.engine().kept.remove(source);
            discards.addObject(Kind.OBJECT, source.node, source);
        }
        long discarded = 0;
        if (discard && source.allowsDiscard()) {
            discarded = discardCalls(source, discards);
        } else if (discard) {
            source.cancelCalls(discards);
        }
        source.review();
        return discarded;
    }

    private static long discardCalls(Source source, Discards discards) {
        if (source.first == null) {
            return 0;
        }
        Node node = source.node;
        long discarded = dropCalls(source, call -> discards.later(call::discarded));
        Counts.add(node, Outcome.CANCELLED, discarded);
        node.engine().totals.count(Outcome.CANCELLED, discarded);
        discards.addObject(Kind.CALLBACKS, node, source);
        return discarded;
    }

    /** Empties a source's queue, and returns how many runs that held. */
    static long dropCalls(Source source, Consumer<? super Call> dropped) {
        Members members = Members.of(source.node);
        if (source.first != null && source.listing != null) {
            members.unlist(source.first);
        }
        long discarded = 0;
        for (Call call = source.first; call != null; call = source.first) {
            discarded += call.pending;
            call.pending = 0;
            source.pop();
            dropped.accept(call);
        }
        members.countPending(-discarded);
        return discarded;
    }
}
