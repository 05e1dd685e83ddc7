package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** A group with random rules, and a record of its callbacks that is kept apart from the library's. */
final class TreeNode {
    final Group group;

    volatile boolean forcedToStop;

    /** This node and those above it. */
    final List<TreeNode> path = new ArrayList<>();

    /** The loosest that the rules ever are: the test changes them only to these or less. */
    final int limit;

    final int capacity;

    private final Queue<String> violations;
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger resourceCloses = new AtomicInteger();
    private final boolean hasResource;
    private volatile boolean reportedQuiet;
    private volatile boolean hasChildren;

    /** Makes the root. One in two has no rule, until an operation gives it one. */
    TreeNode(PoolBuilder builder, SplittableRandom random, Queue<String> violations) {
        this.violations = violations;
        boolean ruled = random.nextBoolean();
        limit = ruled ? random.nextInt(1, 5) : Group.UNLIMITED;
        capacity = ruled ? random.nextInt(8, 64) : Group.UNLIMITED;
        hasResource = false;
        group = (ruled ? builder.limit(limit).capacity(capacity) : builder).build();
        path.add(this);
    }

    TreeNode(TreeNode parent, String name, SplittableRandom random) {
        violations = parent.violations;
        parent.hasChildren = true;
        boolean pinned = random.nextInt(8) == 0;
        limit = pinned ? 1 : random.nextInt(4) == 0 ? Group.UNLIMITED : random.nextInt(1, 4);
        capacity = random.nextBoolean() ? Group.UNLIMITED : random.nextInt(8);
        hasResource = random.nextInt(3) == 0;
        path.add(this);
        path.addAll(parent.path);

        GroupBuilder builder = parent.group.group(name).limit(limit).capacity(capacity);
        if (pinned) {
            builder.pinned(name + "-pinned");
        }
        boolean virtual = random.nextInt(5) == 0;
        builder.virtualThreads(virtual && !pinned && GroupShape.HAS_VIRTUAL_THREADS);
        if (random.nextBoolean()) {
            builder.priority(List.of(Priority.values()).get(random.nextInt(Priority.values().length)));
        }
        if (random.nextInt(6) == 0) {
            builder.maxQueueWait(TreeTask.aMoment(random));
        }
        if (random.nextInt(6) == 0) {
            builder.maxRunTime(TreeTask.aMoment(random));
        }
        if (hasResource) {
            builder.resource(this::closeResource);
        }
        group = builder.longRunning(random.nextInt(6) == 0).build();
    }

    void enter() {
        for (TreeNode node : path) {
            node.require(node.running.incrementAndGet() <= node.limit, "ran more callbacks than its limit");
        }
    }

    void leave() {
        for (TreeNode node : path) {
            node.require(!node.group.isTerminated(), "had terminated while a callback ran");
            node.require(!node.reportedQuiet, "ran a callback after a close had reported none");
            node.require(node.resourceCloses.get() == 0, "ran a callback after closing its resource");
            node.running.decrementAndGet();
        }
    }

    void noteClosed(CloseReport report) {
        if (report.running().isEmpty()) {
            reportedQuiet = true;
        }
    }

    /**
     * Holds only where no task is delayed, since those that come due are exempt. A pool's snapshot is exact only at rest,
     * so its capacity is checked against the snapshot of its child.
     */
    void checkCapacity() {
        for (int index = 0; index < path.size() - 1; index++) {
            TreeNode node = path.get(index);
            long pending = node.group.snapshot().pending();
            for (TreeNode bound : node.path) {
                // With no capacity, a task is pending only while it has a place under the limit. One that is
                // paused after being accepted gives up its place, which another group's task may then have.
                int room = bound.capacity > 0 ? bound.capacity : node.hasChildren ? Group.UNLIMITED : bound.limit;
                bound.require(pending <= room, "held " + pending + " tasks, past its capacity");
            }
        }
    }

    void assertEnded() {
        assertThat(group.isTerminated()).as("%s has terminated", this).isTrue();
        assertThat(resourceCloses).as("closes of the resource of %s", this).hasValue(hasResource ? 1 : 0);
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            violations.add(this + " " + otherwise);
        }
    }

    private void closeResource() {
        resourceCloses.incrementAndGet();
    }

    @Override
    public String toString() {
        return group.name() + " (limit " + limit + ", capacity " + capacity + ")";
    }
}
