package dev.millpond.keyed;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Discards;
import dev.millpond.keyed.Ticket.Admission;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of replies. It has no tasks, so no shift ever comes. */
final class ReplySource<K, V extends @Nullable Object> extends KeyedSource<Reply<V>> implements Replies<K, V> {
    /** Set before the close that follows it, so that what that close would cancel is failed first. Guarded by the guard. */
    private boolean isBroken;

    ReplySource(Home home, String name) {
        super(home, name);
        setName(name);
    }

    @Override
    protected String kind() {
        return "reply table";
    }

    @Override
    public Ticket<V> expect(K key, Duration timeout) {
        long nanos = Arguments.nanos("timeout", timeout);
        Reply<V> reply = new Reply<>(owner, key, KeyTable.hash(key));
        long now = node.now();
        enter();
        try {
            Admission admission = isClosed() || isBroken
                    ? Admission.CLOSED
                    : find(key, reply.hash) != null
                            ? Admission.DUPLICATE
                            : poolHasRoom() ? Admission.ACCEPTED : Admission.FULL;
            if (admission != Admission.ACCEPTED) {
                return new RefusedTicket<>(admission, this);
            }
            table.add(reply);
            try {
                times.add(reply, TimerNode.after(now, nanos), now);
            } catch (Throwable outOfMemory) {
                table.remove(reply);
                throw outOfMemory;
            }
            return reply;
        } finally {
            leave();
        }
    }

    @Override
    public boolean complete(K key, V reply) {
        return end(key, reply, false);
    }

    @Override
    public boolean fail(K key, Throwable cause) {
        return end(key, Arguments.present("cause", cause), true);
    }

    private boolean end(K key, @Nullable Object value, boolean isFailure) {
        int hash = KeyTable.hash(key);
        Reply<V> reply;
        boolean ended;
        enter();
        try {
            reply = table.find(key, hash);
            if (reply == null) {
                return false;
            }
            forget(reply);
            ended = reply.supply(value, isFailure);
        } finally {
            leave();
        }
        reply.announce();
        return ended;
    }

    @Override
    public int failAll(Throwable cause) {
        return failAll(cause, false);
    }

    @Override
    public int close(Throwable cause) {
        return failAll(cause, true);
    }

    private int failAll(Throwable cause, boolean closes) {
        Arguments.present("cause", cause);
        List<Reply<V>> failed;
        enter();
        try {
            failed = table.entries();
            failed.forEach(this::forget);
            failed.removeIf(reply -> !reply.supply(cause, true));
            isBroken |= closes;
        } finally {
            leave();
        }
        if (closes) {
            close();
        }
        // Only now, so that no ticket waits for another's stages to end.
        failed.forEach(Task::announce);
        return failed.size();
    }

    @Override
    public int size() {
        enter();
        try {
            return table.size();
        } finally {
            leave();
        }
    }

    /** A cancelled reply is gone, though its canceller may not have come for it yet. */
    private @Nullable Reply<V> find(Object key, int hash) {
        Reply<V> reply = table.find(key, hash);
        if (reply != null && reply.isDone()) {
            forget(reply);
            return null;
        }
        return reply;
    }

    private void forget(Reply<V> reply) {
        if (!reply.isGone) {
            reply.isGone = true;
            times.remove(reply);
            table.remove(reply);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    protected void forgetCancelled(Task task) {
        forget((Reply<V>) task);
    }

    @Override
    void comeDue(Reply<V> reply, long now) {
        timeOut(reply);
        forget(reply);
    }

    @Override
    protected void windUp(Discards discards) {
        for (Reply<V> reply : table.entries()) {
            forget(reply);
            discards.addUnlisted(reply);
        }
    }

    @Override
    int load() {
        return table.size() + table.size() / 2;
    }
}
