package dev.millpond.internal.sizing;

import static dev.millpond.internal.sizing.Machine.SECOND;
import static dev.millpond.internal.sizing.Machine.US;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Queue;
import java.util.Set;

/** A pool on a simulated machine, with a first-in, first-out backlog. A policy sets its target, or that is fixed. */
final class SimulatedPool {
    static final int MAX = 512;

    private static final long START_NANOS = 130 * US;
    private static final long WAKE_NANOS = 20 * US;
    private static final long PATIENCE_NANOS = 600 * SECOND;

    /** What the policy was told, and what it answered. */
    record Decision(Sample sample, int target, long pauseNanos) {}

    private static final class Batch {
        final Task task;
        final long submitted;
        long left;

        Batch(Task task, long submitted, long count) {
            this.task = task;
            this.submitted = submitted;
            this.left = count;
        }
    }

    final Machine machine;
    final Curve targets = new Curve();
    final List<Decision> decisions = new ArrayList<>();

    private final Policy policy;
    private final Observer observer;
    private final Queue<Batch> backlog = new ArrayDeque<>();
    private final Set<Worker> busy = new LinkedHashSet<>();
    private LongSummaryStatistics waits = new LongSummaryStatistics();
    private int target;
    private int threads;
    private int awake;
    private long finished;
    private boolean adding;
    private boolean resting = true;

    private SimulatedPool(Machine machine, Policy policy, int target) {
        this.machine = machine;
        this.policy = policy;
        this.observer = new Observer(machine);
        setTarget(target);
    }

    static SimulatedPool selfSizing(Machine machine) {
        return new SimulatedPool(machine, new Policy(machine.processors, MAX), machine.processors);
    }

    static SimulatedPool fixed(Machine machine, int size) {
        return new SimulatedPool(machine, null, size);
    }

    SimulatedPool submit(long count, Task task) {
        backlog.add(new Batch(task, machine.now(), count));
        addWorker();
        return this;
    }

    /** Submits more than can ever be finished. */
    SimulatedPool flood(Task task) {
        return submit(Long.MAX_VALUE, task);
    }

    /** Submits as a Poisson process, for good. */
    SimulatedPool stream(long meanGapNanos, Task task) {
        machine.after(machine.exponential(meanGapNanos), () -> submit(1, task).stream(meanGapNanos, task));
        return this;
    }

    SimulatedPool dropBacklog() {
        backlog.clear();
        return this;
    }

    /** Returns how many tasks finish in that time. */
    long runFor(long nanos) {
        long before = finished;
        long end = machine.now() + nanos;
        while (machine.step(end)) {}
        return finished - before;
    }

    /** Returns how long it takes to finish every task. */
    long drain() {
        long start = machine.now();
        while (!backlog.isEmpty() || !busy.isEmpty()) {
            if (!machine.step(start + PATIENCE_NANOS)) {
                throw new AssertionError("The pool hangs with " + busy.size() + " busy workers");
            }
        }
        return machine.now() - start;
    }

    /** Returns how long the tasks that started since the last call had waited. */
    LongSummaryStatistics takeWaits() {
        LongSummaryStatistics taken = waits;
        waits = new LongSummaryStatistics();
        return taken;
    }

    /** Returns how many threads were started. None retires. */
    int threads() {
        return threads;
    }

    int awake() {
        return awake;
    }

    private void addWorker() {
        if (backlog.isEmpty() || adding) {
            return;
        }
        if (awake < target) {
            adding = true;
            boolean parked = awake++ < threads;
            threads = Math.max(threads, awake);
            machine.after(parked ? WAKE_NANOS : START_NANOS, () -> {
                adding = false;
                takeTask();
                addWorker();
            });
        } else if (resting && policy != null) {
            resting = false;
            machine.after(0, this::sample);
        }
    }

    private void takeTask() {
        Batch batch = backlog.peek();
        if (batch == null || awake > target) {
            awake--;
            return;
        }
        if (--batch.left == 0) {
            backlog.remove();
        }
        waits.accept(machine.now() - batch.submitted);
        Worker worker = new Worker(machine);
        busy.add(worker);
        batch.task.run(worker, () -> {
            busy.remove(worker);
            finished++;
            takeTask();
        });
    }

    private void sample() {
        Sample sample = observer.sample(busy, finished, !backlog.isEmpty());
        setTarget(policy.next(sample));
        long pause = policy.pauseNanos();
        decisions.add(new Decision(sample, target, pause));
        resting = pause == Policy.REST;
        if (!resting) {
            machine.after(pause + machine.random.nextLong(60 * US, 200 * US), this::sample);
        } else if (sample.workWaits() && awake >= target) {
            throw new AssertionError("The policy rests, only to be called again at once: " + sample);
        }
        addWorker();
    }

    private void setTarget(int newTarget) {
        target = newTarget;
        targets.set(machine.now(), target);
    }
}
