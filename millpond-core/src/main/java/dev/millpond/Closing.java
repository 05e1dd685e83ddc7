package dev.millpond;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.internal.group.Census;
import dev.millpond.internal.group.Census.Sighting;
import dev.millpond.internal.group.Node;
import dev.millpond.internal.group.SelfWaits;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Stop;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;

/** The closes that wait. */
final class Closing {
    private static final int FRAMES_SHOWN = 8;
    private static final int CALLBACKS_SHOWN = 20;

    private Closing() {}

    /** Waits for everything, as the JDK does. */
    static void close(Group group) {
        Node node = checkCaller(group);
        group.shutdown();
        if (SelfWaits.holdsUpTasks(node, true)) {
            throw new IllegalStateException(node.label()
                    + " is shut down, but its tasks wait behind the caller, which therefore cannot wait for them");
        }
        boolean interrupted = false;
        long patience = node.engine().settings.tuning().closePatience().toNanos();
        while (true) {
            try {
                if (group.awaitTermination(patience, NANOSECONDS)) {
                    break;
                }
                Log.write(Level.WARNING, whatRemains(group), null);
                patience = Long.MAX_VALUE;
            } catch (InterruptedException e) {
                interrupted = true;
                int discarded = group.shutdownNow().size();
                if (discarded > 0) {
                    String loss = " discarded " + discarded + " unstarted tasks, because its close was interrupted";
                    Log.write(Level.WARNING, node.label() + loss, null);
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    static CloseReport closeWithin(Group group, long graceNanos) {
        return close(group, new Stop(TimerNode.after(group.node.now(), graceNanos), false), graceNanos);
    }

    static CloseReport discardAndClose(Group group) {
        return close(group, Stop.DISCARDING, Long.MAX_VALUE);
    }

    private static CloseReport close(Group group, Stop first, long patienceNanos) {
        long start = System.nanoTime();
        checkCaller(group);
        List<Discards.Item> items = new ArrayList<>(group.stop(first));
        boolean interrupted = false;
        try {
            if (group.awaitTermination(patienceNanos - (System.nanoTime() - start), NANOSECONDS)) {
                return report(items, List.of());
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        items.addAll(group.stop(Stop.DISCARDING));
        // Before the interrupts, which would move them from where they were stuck.
        List<TaskInfo> running =
                stillRunning(group.node).stream().map(TaskInfo::of).toList();
        items.addAll(group.stop(Stop.NOW));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return report(items, running);
    }

    private static CloseReport report(List<Discards.Item> items, List<TaskInfo> running) {
        List<CallbackSource> closed = items.stream()
                .filter(item -> item.kind() == Discards.Kind.OBJECT && item.given() instanceof CallbackSource)
                .map(item -> (CallbackSource) item.given())
                .toList();
        return new CloseReport(TaskInfo.of(items), running, closed);
    }

    /** A worker shows a task of the pool's own a moment after taking it, and the report must not say that nothing runs. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static List<Sighting> stillRunning(Node node) {
        long start = System.nanoTime();
        List<Sighting> running = Census.running(node);
        while (running.isEmpty()
                && node.isRoot()
                && !node.engine().isIdle()
                && System.nanoTime() - start < MILLISECONDS.toNanos(1_000)) {
            Thread.yield();
            running = Census.running(node);
        }
        return running;
    }

    private static Node checkCaller(Group group) {
        Node node = group.node;
        if (SelfWaits.isInside(node) || (node.isRoot() && node.engine().crew.includes(Thread.currentThread()))) {
            throw new IllegalStateException(
                    node.label() + " cannot be closed by its own task, which it would wait for; call shutdown()");
        }
        return node;
    }

    private static String whatRemains(Group group) {
        Snapshot snapshot = group.snapshot();
        List<Sighting> running = Census.running(group.node);
        StringBuilder text = new StringBuilder(group.node.label())
                .append(" is still closing. It waits for ")
                .append(running.size() + " running, ")
                .append(snapshot.pending() + " pending and ")
                .append(snapshot.scheduled() + " scheduled tasks. Cancel them or call shutdownNow() to stop waiting.");
        for (Sighting seen : running.subList(0, Math.min(running.size(), CALLBACKS_SHOWN))) {
            TaskInfo task = TaskInfo.of(seen);
            Thread thread = seen.thread();
            text.append("\n  ").append(Log.quote(task.name()));
            text.append(thread == null ? ", awaiting its stage or its I/O" : " on " + Log.quote(thread.getName()));
            task.stack().stream()
                    .limit(FRAMES_SHOWN)
                    .forEach(frame -> text.append("\n    at ").append(frame));
        }
        return text.toString();
    }
}
