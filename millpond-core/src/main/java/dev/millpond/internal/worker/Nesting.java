package dev.millpond.internal.worker;

import dev.millpond.internal.task.Task;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/**
 * The tasks that one worker is running inside its waits for them.
 *
 * <p><b>Invariant.</b> A cancel interrupts the thread only if it is for the innermost task. Any other is held back until
 * its task is the innermost again. One monitor orders that with entering and leaving.
 */
final class Nesting {
    private final Deque<Task> inner = new ArrayDeque<>(0);
    private final Set<Task> owedInterrupt = new HashSet<>();
    private volatile boolean waiting;

    /** Returns whether the worker is waiting for a task of its own pool to start. */
    boolean isWaiting() {
        return waiting;
    }

    void setWaiting(boolean value) {
        waiting = value;
    }

    synchronized int depth() {
        return inner.size();
    }

    /** Interrupts a task that the worker is running, now or when the tasks inside it have ended. */
    synchronized void interrupt(Task task, Thread worker) {
        if (inner.isEmpty() || inner.peek() == task) {
            worker.interrupt();
        } else {
            owedInterrupt.add(task);
        }
    }

    /** Makes a task the innermost, unless the waiting one has been interrupted. */
    synchronized void enter(Task task) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        inner.push(task);
    }

    /** Drops the interrupt of the task that has ended, and gives the waiting one any that it is owed. */
    synchronized void leave() {
        inner.pop();
        Thread.interrupted();
        Task waiter = inner.peek();
        if (waiter == null ? owedInterrupt.removeIf(outermost -> true) : owedInterrupt.remove(waiter)) {
            Thread.currentThread().interrupt();
        }
    }
}
