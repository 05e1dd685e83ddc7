package dev.millpond.keyed;

import dev.millpond.internal.group.Dispenser;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** What the three faces share: a table of keys, their times, and their share of the pool's limit on its backlog. */
abstract class KeyedSource<E extends Entry> extends Dispenser {
    /** The pool hears of the table's size in steps of this many small tasks. */
    private static final int WEIGHING_STEP = 64;

    // Guarded by the guard.
    final KeyTable<E> table = new KeyTable<>();

    @SuppressWarnings("this-escape")
    final Timetable times = new Timetable(node.engine(), this::wake);

    private int weighed;

    /** The entries that have timed out, and whose stages are to hear of it once the guard is released. */
    private final ArrayList<Task> unannounced = new ArrayList<>();

    KeyedSource(Home home, Object callback) {
        super(home, callback);
    }

    /** Deals with an entry whose time has come, and which has left the timetable. */
    abstract void comeDue(E entry, long now);

    /** Returns how many small tasks take as much memory as all that is held, with its keys, and with what discarding it would need. */
    abstract int load();

    /** Finds an entry with a hand out. A key whose task has ended there may have been changed since, and would mislead a search by order. */
    final @Nullable E lookUp(Object key, int hash) {
        if (table.isCrowded(hash)) {
            recall();
        }
        return table.find(key, hash);
    }

    /** Returns whether the pool's limit on its backlog allows another. */
    final boolean poolHasRoom() {
        return node.engine().backlog.intake.hasRoom();
    }

    /** Says why a ticket was refused. */
    final RejectedExecutionException refusal(Ticket.Admission admission) {
        String reason = switch (admission) {
            case DUPLICATE -> " has that key already";
            case FULL -> " was full, " + bounds();
            default -> " is closed";
        };
        return new RejectedExecutionException(node.label() + ": its " + label() + reason);
    }

    /** Says what has not happened in time for a key. */
    String lateness(String key) {
        return "no reply came in time for key " + key;
    }

    /** Says what can make this full. */
    String bounds() {
        return "at the pool's limit on its backlog, which grows with the maximum heap";
    }

    /** Fails an entry's Future and wakes its waiters, unless it has been cancelled. Returns whether it did. If this throws, it did not. */
    final boolean timeOut(E entry) {
        unannounced.ensureCapacity(unannounced.size() + 1);
        if (!entry.expireUnstarted()) {
            return false;
        }
        if (entry.hasStage()) {

            unannounced.add(entry);
        }
        return true;
    }

    /** Says which time limit an entry has passed. */
    final TimeoutException timeout(Entry entry, boolean started) {
        return started
                ? home.ranTooLong()
                : new TimeoutException(
                        node.label() + ": in its " + label() + ", " + lateness(Log.quote(Log.nameOf(entry.key))));
    }

    /** Runs on the thread that keeps time. The group must not fall idle between a time-out and the posting of its stage. */
    private void wake() {
        owner.expire(
                () -> {
                    if (!tryToEnter()) {
                        times.wakeAgain();
                        return null;
                    }
                    try {
                        catchUp(node.now());
                    } finally {
                        times.woke();
                        leave();
                    }
                    return null;
                },
                true);
    }

    @Override
    @SuppressWarnings("unchecked")
    protected final void catchUp(long now) {
        if (times.needsAttention(now)) {
            times.expire(now, entry -> comeDue((E) entry, now));
        }
    }

    @Override
    protected final @Nullable Runnable beforeLeaving() {
        times.review(!isClosed());
        int change = load() / WEIGHING_STEP - weighed;
        if (change > 0 || change < -1 || (change < 0 && load() == 0)) {
            node.engine().backlog.intake.weigh(change * WEIGHING_STEP);
            weighed += change;
        }
        if (unannounced.isEmpty()) {
            return null;
        }
        List<Task> timedOut = List.copyOf(unannounced);
        Runnable announce = () -> timedOut.forEach(entry -> owner.expire(() -> entry::announce, true));
        unannounced.clear();
        return announce;
    }
}
