package dev.millpond;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Admission;
import dev.millpond.internal.group.Node;
import dev.millpond.internal.group.Refusal;
import dev.millpond.internal.group.Timing;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import org.jspecify.annotations.Nullable;

/** Hands a job, or a task with no job, to its group. Each method returns why it was refused, or null. */
final class Submissions {
    /** The delay of a task that was given none. */
    static final long AT_ONCE = -1;

    private Submissions() {}

    static @Nullable Refusal offer(Node node, Runnable entry, long delayNanos) {
        if (!(entry instanceof GroupJob<?> job)) {
            return Admission.offer(node, entry);
        }
        long now = prepare(node, job, delayNanos);
        return conclude(
                job, takesNoRoom(node, job, delayNanos) ? Timing.schedule(node, job, now) : Admission.offer(node, job));
    }

    /** Waits for room for up to the given time. A delayed task takes none. */
    static @Nullable Refusal offer(Node node, Runnable entry, long delayNanos, long patienceNanos)
            throws InterruptedException {
        if (takesNoRoom(node, entry, delayNanos)) {
            return offer(node, entry, delayNanos);
        }
        if (!(entry instanceof GroupJob<?> job)) {
            return Admission.offer(node, entry, patienceNanos);
        }
        prepare(node, job, delayNanos);
        try {
            return conclude(job, Admission.offer(node, job, patienceNanos));
        } catch (InterruptedException e) {
            job.refused();
            throw e;
        }
    }

    static void orThrow(@Nullable Refusal refusal) {
        if (refusal != null) {
            throw refusal.toException();
        }
    }

    /** Returns a task to queue as it is. A job handed back by {@code shutdownNow} must not be taken for one of this pool's own. */
    @SuppressWarnings("UnnecessaryMethodReference")
    static Runnable plain(Runnable task) {
        return task instanceof Task ? task::run : Arguments.required(task);
    }

    /** Makes a timer due after a delay, and returns the time now. */
    static long stamp(Node node, TimerNode timer, long delayNanos) {
        long now = node.now();
        timer.setStripe(Timing.stripeFor(node));
        timer.setDeadline(TimerNode.after(now, delayNanos));
        return now;
    }

    /** A series with no delay joins the queue, which keeps its order, unless it would take the room of other tasks there. */
    private static boolean takesNoRoom(Node node, Runnable entry, long delayNanos) {
        return delayNanos > 0 || (entry instanceof PeriodicJob && node.tightestCapacity() != Node.UNLIMITED);
    }

    private static long prepare(Node node, GroupJob<?> job, long delayNanos) {
        long now = delayNanos == AT_ONCE ? 0 : stamp(node, job, delayNanos);
        job.offering();
        return now;
    }

    private static @Nullable Refusal conclude(GroupJob<?> job, @Nullable Refusal refusal) {
        if (refusal == null) {
            job.accepted();
        } else {
            job.refused();
        }
        return refusal;
    }
}
