package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import java.util.Objects;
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
            for (Node above = parent; above != null && rules.rank() != parent.rules.rank(); above = above.parent) {
                Objects.requireNonNull(above.children).mixesPriorities = true;
            }
            if (rules.resource() != null) {
                parent.engine().kept.add(child);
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
            node.engine().lifecycle.unlessShutdown(() -> {
                if (node.isDirect()) {
                    Takeover.begin(node, change);
                }
            });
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
}
