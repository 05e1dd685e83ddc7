package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.worker.Engine;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** Makes groups, and changes their rules while they run. */
public final class Steering {
    static final Consumer<Node> NOTHING = node -> {};

    private Steering() {}

    /** Makes the pool's own node. */
    public static Node root(Rules rules, int limit, int capacity) {
        Node root = new Node(null, rules.engine().name(), rules);
        setLimit(root, limit);
        setCapacity(root, capacity);
        return root;
    }

    /** Makes a child, or throws {@link RejectedExecutionException}. */
    public static Node child(Node parent, String name, Rules rules, int limit, int capacity) {
        Mutex lock = parent.lock();
        try {
            if (parent.isShutdown()) {
                throw new RejectedExecutionException(parent.label() + " is shut down, and takes no new group");
            }
            Node child = new Node(parent, name, rules);
            child.limit = limit;
            child.capacity = capacity;
            if (parent.children == null) {
                parent.children = new Children();
            }
            parent.children.add(child);
            if (rules.resource() != null) {
                parent.engine().keptGroups.add(child);
            }
            if (rules.pinned() != null) {
                rules.pinned().serve(child);
            }
            return child;
        } finally {
            lock.unlock();
        }
    }

    public static void setLimit(Node node, int limit) {
        restrict(node, limit != Node.UNLIMITED, changed -> changed.limit = limit);
    }

    public static void setCapacity(Node node, int capacity) {
        restrict(node, capacity != Node.UNLIMITED, changed -> changed.capacity = capacity);
    }

    public static void setPaused(Node node, boolean paused) {
        restrict(node, paused, changed -> changed.paused = paused && !changed.isShutdown());
    }

    /** Prepares a node for a task that only it can hold. In a pool of one thread, that must not pass those in the lanes. */
    public static void keepOrder(Node node) {
        if (node.isDirect() && node.engine().backlog.keepsOrder()) {
            restrict(node, true, NOTHING);
        }
    }

    private static void restrict(Node node, boolean isRule, Consumer<Node> change) {
        if (isRule && node.isDirect()) {
            node.engine().lifecycle.unlessShutdown(() -> takeOver(node, change));
        }
        if (!node.isDirect()) {
            change(node, change);
        }
    }

    /** Makes a change, and has the runners below the node, and those who wait at it, look again. */
    static void change(Node node, Consumer<Node> change) {
        Mutex lock = node.lock();
        try {
            change.accept(node);
            for (Node below : Tree.below(node, NOTHING)) {
                below.recall();
                below.settle();
            }
            Dispatch.run(node);
            Ending.review(node);
        } finally {
            lock.unlock();
        }
        node.engine().callWorkerOrLog();
    }

    /**
     * Gives the root its first rule. From then on every task of the pool passes through it. The lanes are closed and emptied
     * under its lock, so a submitter that finds its lane closed queues behind what it submitted before.
     */
    private static void takeOver(Node root, Consumer<Node> change) {
        if (!root.isDirect()) {
            return;
        }
        Engine engine = root.engine();
        Mutex lock = root.lock();
        try {
            change.accept(root);
            root.joined = true;
            if (root.children != null) {
                root.children.forEach(top -> join(root, top));
            }
            engine.backlog.closeAndDrainLanes().forEach(root::enqueue);
            Dispatch.run(root);
        } finally {
            lock.unlock();
        }
        engine.backlog.divertTimers(root);
    }

    private static void join(Node root, Node top) {
        Mutex own = top.lock();
        try {
            List<Node> nodes = Tree.below(top, NOTHING);
            root.countPending(top.queued, top.due, top.armed);
            root.running += top.running;
            root.reserved += top.reserved;
            top.joined = true;
            nodes.forEach(node -> node.mutex = root.mutex);
        } finally {
            own.unlock();
        }
    }
}
