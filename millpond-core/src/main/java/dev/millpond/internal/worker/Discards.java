package dev.millpond.internal.worker;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;

/**
 * The tasks that one call has taken off their queues. They are cancelled in three steps, so that no lock is held while
 * user code runs: {@link #add} under the queue's lock, then {@link #count}, then {@link #announce}.
 */
public final class Discards {
    /**
     * One thing that was discarded or closed.
     *
     * @param entry what stood in the queue, if it is a task
     * @param given the task as the user gave it, or the object
     */
    public record Item(Kind kind, Owner owner, Object entry, Object given) {
        /** Returns the task if it was given to {@code execute}, and otherwise its job. */
        public Runnable handedBack() {
            return (Runnable) (entry instanceof Task task && task.isHidden() ? given : entry);
        }
    }

    /** What an item is. */
    public enum Kind {
        TASK,
        /** An object whose pending callbacks were discarded. */
        CALLBACKS,
        /** An object that was closed. */
        OBJECT
    }

    private final Engine engine;
    private final boolean keepsSeries;
    private final List<Item> items = new ArrayList<>();
    private final List<Item> objects = new ArrayList<>();
    private final Deque<Runnable> afterwards = new ArrayDeque<>();

    /** Makes an empty batch. With {@code keepsSeries}, a periodic task only loses the run that is due. */
    public Discards(Engine engine, boolean keepsSeries) {
        this.engine = engine;
        this.keepsSeries = keepsSeries;
    }

    /** Cancels a task and releases its waiters. Returns false if it is not this batch's to count. */
    public boolean add(Owner owner, Runnable entry) {
        Object given = entry;
        if (entry instanceof Task task) {
            if (keepsSeries && task.isPeriodic()) {
                afterwards.add(task::skipRun);
                return false;
            }
            given = task.given();
            if (given == null || !task.discard()) {
                return false;
            }
        }
        items.add(new Item(Kind.TASK, owner, entry, given));
        return true;
    }

    /** Cancels a Future that stands for no task, and so is neither counted nor listed. */
    public void addUnlisted(Task future) {
        if (future.discard()) {
            afterwards.add(future::announce);
        }
    }

    /** Lists an object, which does its own counting. */
    public void addObject(Kind kind, Owner owner, Object object) {
        objects.add(new Item(kind, owner, object, object));
    }

    /** Has something done once no lock is held. It must not throw. */
    public void later(Runnable action) {
        afterwards.add(action);
    }

    /** Does that ahead of the rest, for an action that may still {@link #add} tasks. Those are not counted. */
    public void first(Runnable action) {
        afterwards.addFirst(action);
    }

    /** Has a running task that no interrupt can reach cancelled instead. Its runner counts it. */
    public void cancelLater(Task task) {
        afterwards.add(() -> task.cancel(false));
    }

    /** Frees the groups' timers and counts the batch. */
    public void count() {
        for (Item item : items) {
            if (item.owner != engine && item.entry instanceof TimerNode timer) {
                engine.disarm(timer, false);
            }
        }
        engine.totals.count(Outcome.CANCELLED, items.size());
    }

    /** Runs the user code that hangs on the tasks, and returns them. */
    public List<Item> announce() {
        for (Runnable action = afterwards.poll(); action != null; action = afterwards.poll()) {
            action.run();
        }
        items.forEach(Discards::cancelIfFuture);
        for (Item item : items) {
            if (item.entry instanceof Task task) {
                task.announce();
            }
        }
        items.addAll(objects);
        return items;
    }

    private static void cancelIfFuture(Item item) {
        Object task = item.given;
        // A completion service's wrapper, if cancelled, would hand out its inner Future as finished though it never is.
        if (task instanceof Future<?> future
                && !(task instanceof Task)
                && task.getClass().getEnclosingClass() != ExecutorCompletionService.class) {
            try {
                future.cancel(false);
            } catch (Throwable failure) {
                item.owner.report(null, task, failure);
            }
        }
    }
}
