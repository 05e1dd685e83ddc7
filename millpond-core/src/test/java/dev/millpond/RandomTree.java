package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A growing tree of groups that any thread can work on at random, and that can then be audited. */
final class RandomTree {
    private static final int FIRST_GROUPS = 6;

    final TreeNode root;

    private final Executor stages;
    private final boolean withDelays;
    private final AtomicInteger names = new AtomicInteger();
    private final List<TreeNode> nodes = new CopyOnWriteArrayList<>();
    private final Map<String, TreeTask> tasks = new ConcurrentHashMap<>();
    private final Queue<Runnable> returnedFutures = new ConcurrentLinkedQueue<>();
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();

    /** The executor ends the stages of asynchronous tasks. */
    RandomTree(SplittableRandom random, Executor stages) {
        this.stages = stages;
        withDelays = random.nextBoolean();
        PoolBuilder builder = Pool.builder()
                .threads(random.nextInt(2), random.nextInt(1, 6))
                .errorHandler((task, failure) -> this.onFailure(task.name(), failure))
                .tuning(tuning -> tuning.withChunkSize(4));
        root = new TreeNode(builder, random, violations);
        nodes.add(root);
        for (int i = 0; i < FIRST_GROUPS; i++) {
            addChild(anyNode(random), random);
        }
    }

    /** Does that many operations. Cancels are aimed at the caller's own latest tasks, which may not have ended yet. */
    void operate(int count, SplittableRandom random) throws InterruptedException {
        List<TreeTask> own = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            TreeNode node = anyNode(random);
            int choice = random.nextInt(100);
            if (choice < 70 || own.isEmpty()) {
                own.add(submit(node, random));
            } else if (choice < 85) {
                own.get(own.size() - 1 - random.nextInt(Math.min(own.size(), 4)))
                        .cancel(random);
            } else if (choice < 95) {
                adjust(node, random);
            } else if (choice < 98 || node == root) {
                addChild(node, random);
            } else {
                end(node, random);
            }
        }
    }

    /** Keeps the calls that wait without a time limit from waiting for ever on a paused group. */
    void resumeAll() {
        nodes.forEach(node -> node.group.resume());
    }

    void end(TreeNode node, SplittableRandom random) {
        int way = random.nextInt(5);
        if (way == 1 || way == 4) {
            node.forcedToStop = true;
        }
        switch (way) {
            case 0 -> node.group.shutdown();
            case 1 -> node.group.shutdownNow().forEach(this::noteReturned);
            case 2 -> node.group.close();
            case 3 -> noteClosed(node, node.group.discardAndClose());
            default -> noteClosed(node, node.group.close(TreeTask.aMoment(random)));
        }
    }

    /** Call this once the operators have ended and the pool has terminated. */
    void assertBalanced() {
        assertThat(violations).isEmpty();
        matchReturnedFutures();
        Map<TreeTask, TreeTask.Fate> fates = new HashMap<>();
        tasks.values().forEach(task -> fates.put(task, task.fate()));
        for (TreeNode node : nodes) {
            node.assertEnded();
            List<TreeTask.Fate> below = tasks.values().stream()
                    .filter(task -> task.node.path.contains(node))
                    .map(fates::get)
                    .toList();
            Snapshot totals = node.group.snapshot();
            assertThat(List.of(
                            totals.refused(),
                            totals.completed(),
                            totals.failed(),
                            totals.cancelled(),
                            totals.expired()))
                    .as("%s of %s", List.of(TreeTask.Fate.values()), node)
                    .isEqualTo(Stream.of(TreeTask.Fate.values())
                            .map(fate -> (long) Collections.frequency(below, fate))
                            .toList());
            assertThat(totals)
                    .as("the snapshot of %s", node)
                    .extracting(Snapshot::accepted, Snapshot::pending, Snapshot::scheduled, Snapshot::busyWorkers)
                    .containsExactly(below.size() - totals.refused(), 0L, 0L, 0);
        }
    }

    /** Prefers one that is still open. */
    private TreeNode anyNode(SplittableRandom random) {
        TreeNode node = nodes.get(random.nextInt(nodes.size()));
        return node.group.isShutdown() ? nodes.get(random.nextInt(nodes.size())) : node;
    }

    private void addChild(TreeNode parent, SplittableRandom random) {
        try {
            nodes.add(new TreeNode(parent, "group " + names.incrementAndGet(), random));
        } catch (RejectedExecutionException e) {
            parent.require(parent.group.isShutdown(), "refused a child while it was open");
        }
    }

    private void adjust(TreeNode node, SplittableRandom random) throws InterruptedException {
        Group group = node.group;
        switch (random.nextInt(7)) {
            case 0 -> group.pause();
            case 1 -> group.resume();
            case 2 -> group.setLimit(Math.min(node.limit, random.nextInt(1, 8)));
            case 3 -> group.setCapacity(Math.min(node.capacity, random.nextInt(1, 32)));
            case 4 -> group.drain(TreeTask.aMoment(random));
            case 5 -> group.peek().ifPresent(next -> node.require(next.task() instanceof TreeTask, "showed " + next));
            default -> noteDiscarded(group.discardPending());
        }
    }

    private TreeTask submit(TreeNode node, SplittableRandom random) throws InterruptedException {
        long nanos = random.nextInt(4) == 0 ? random.nextLong(200_000) : 0;
        TreeNode next = random.nextInt(8) == 0 ? anyNode(random) : null;
        Runnable body = () -> {
            LockSupport.parkNanos(nanos);
            if (next != null) {
                TreeTask followUp = newTask(next, NOTHING, false);
                followUp.refused = !next.group.offer(followUp);
            }
        };
        TreeTask task = newTask(node, body, random.nextInt(10) == 0);
        try {
            task.refused = !TreeSubmissions.submit(task, withDelays, random);
        } catch (RejectedExecutionException e) {
            task.refused = true;
        }
        if (!withDelays) {
            node.checkCapacity();
        }
        return task;
    }

    private TreeTask newTask(TreeNode node, Runnable body, boolean fails) {
        var task = new TreeTask(node, "task " + names.incrementAndGet(), stages, body, fails);
        tasks.put(task.toString(), task);
        return task;
    }

    private void onFailure(String name, Throwable failure) {
        if (tasks.containsKey(name)
                && (failure instanceof TreeTask.PlannedFailure || failure instanceof TimeoutException)) {
            tasks.get(name).reported.add(failure);
        } else {
            violations.add(name + " failed with " + failure);
        }
    }

    private void noteClosed(TreeNode node, CloseReport report) {
        noteDiscarded(report.discarded());
        node.noteClosed(report);
    }

    private void noteDiscarded(List<TaskInfo> discarded) {
        discarded.forEach(info -> ((TreeTask) info.task()).handedBack.incrementAndGet());
    }

    private void noteReturned(Runnable returned) {
        if (returned instanceof TreeTask task) {
            task.handedBack.incrementAndGet();
        } else {
            returnedFutures.add(returned);
        }
    }

    private void matchReturnedFutures() {
        var byFuture = new IdentityHashMap<Object, TreeTask>();
        tasks.values().forEach(task -> byFuture.put(task.job, task));
        int ofPostedTasks = 0;
        for (Runnable future : returnedFutures) {
            if (byFuture.containsKey(future)) {
                byFuture.get(future).handedBack.incrementAndGet();
            } else {
                ofPostedTasks++;
            }
        }
        assertThat(tasks.values().stream().filter(TreeTask::isUnaccountedFor))
                .as("posted tasks that only shutdownNow can have taken")
                .hasSize(ofPostedTasks);
    }
}
