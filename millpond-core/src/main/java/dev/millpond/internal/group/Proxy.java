package dev.millpond.internal.group;

import dev.millpond.internal.task.Task;
import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Failures;
import dev.millpond.internal.worker.Owner;
import dev.millpond.internal.worker.Seat;

/** Stands in for a group as the owner of a {@link Dispenser}'s tasks, which are in none of the group's queues. */
final class Proxy extends Owner {
    final Dispenser dispenser;
    private final Node node;

    Proxy(Dispenser dispenser, Node node) {
        this.dispenser = dispenser;
        this.node = node;
    }

    @Override
    public void withdraw(Task task) {
        dispenser.withdraw(task);
    }

    @Override
    protected void interrupt(Task task, int number) {
        node.interrupt(task instanceof Member member ? member.whereabouts : dispenser.sceneOf(task));
    }

    @Override
    protected boolean runInside(Seat seat, Task task) {
        ShiftWaits.check(dispenser, seat, task);
        return false;
    }

    @Override
    protected boolean runIfNobodyElseCan(Task task) {
        return false;
    }

    @Override
    protected boolean spinUntilDone(Task task, long maxNanos) {
        return engine().spins.waiters().spinUntil(task, Task::isDone, 0, maxNanos);
    }

    @Override
    public boolean repeat(TimerNode task, long now) {
        throw new IllegalStateException("An object's tasks do not repeat");
    }

    @Override
    protected void takeDue(TimerNode timer) {
        throw new IllegalStateException("An object keeps its own tasks' time");
    }

    @Override
    protected void countExpiring(int change) {
        node.countExpiring(change);
    }

    @Override
    protected boolean queueInLoop(Runnable followUp) {
        return node.queueInLoop(followUp);
    }

    @Override
    protected Failures failures() {
        return node.failures();
    }

    @Override
    protected boolean reportsJobFailures() {
        return node.reportsJobFailures();
    }

    @Override
    public Engine engine() {
        return node.engine();
    }

    @Override
    public long now() {
        return node.now();
    }

    @Override
    public String name() {
        return node.name();
    }

    @Override
    public String label() {
        return node.label();
    }
}
