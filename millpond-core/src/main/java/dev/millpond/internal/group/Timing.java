package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.timer.Timers.Claim;
import dev.millpond.internal.worker.Backlog;
import dev.millpond.internal.worker.Engine;
import org.jspecify.annotations.Nullable;

/**
 * A group's delayed tasks, on their way through the pool's wheels and its {@link Agenda}.
 *
 * <p><b>Invariant.</b> A stripe's lock may be held while a tree's is taken, and never the other way round. So a member is put on
 * the agenda first, which settles any race with a close, and is armed afterwards. Whoever ends it disarms it, and a wheel does
 * not take one that has ended.
 */
public final class Timing {
    private Timing() {}

    /** Accepts a task to run at its deadline, or returns why not. */
    public static @Nullable Refusal schedule(Node node, TimerNode task, long now) {
        Engine engine = node.engine();
        if (task.host() != node) {
            return engine.arm(task, now, Claim.NEW) ? null : Admission.counted(node, Admission.byEngine(node));
        }
        Refusal refusal;
        Mutex lock = node.lock();
        try {
            refusal = Admission.checkOpen(node);
            if (refusal == null) {
                list(node, (Member) task);
                Admission.countAccepted(node, 1);
            }
        } finally {
            lock.unlock();
        }
        if (refusal != null) {
            return Admission.counted(node, refusal);
        }
        try {
            engine.arm(task, now, Claim.EXEMPT);
        } catch (Throwable outOfMemory) {
            task.cancel(false);
            throw outOfMemory;
        }
        return null;
    }

    /** Picks a timer's stripe. All of a group's share one, which keeps their order. */
    public static int stripeFor(Node node) {
        return node.isDirect() ? Backlog.threadHash() : System.identityHashCode(node);
    }

    static boolean repeat(Node node, Member member, long now) {
        Mutex lock = node.lock();
        try {
            if (node.isShutdown()) {
                return false;
            }
            list(node, member);
        } finally {
            lock.unlock();
        }
        node.engine().arm(member, now, Claim.EXEMPT);
        if (member.deadline() <= now) {
            // A series that is catching up must be back before the next callback is chosen, to keep the timers in
            // order.
            node.engine().collectOverdue(now);
        }
        return true;
    }

    private static void list(Node node, Member member) {
        if (!member.isDone()) {
            node.agenda().arm(member);
            node.countPending(0, 0, 1);
        }
    }

    static void takeDue(Node node, TimerNode timer) {
        Mutex lock = node.lock();
        try {
            if (timer.host() != node || (node.agenda != null && node.agenda.isArmed((Member) timer))) {
                node.countPending(0, 1, node.agenda().comeDue(timer) ? -1 : 0);
                node.recall();
            }
            // If this throws, the wheel passes the timer on again.
            Dispatch.run(node);
        } finally {
            lock.unlock();
        }
    }
}
