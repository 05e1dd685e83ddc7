package dev.millpond.keyed;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Entries in the order of their keys, which are of one comparable class. It is a treap, and not the JDK's tree, because a node must be able to
 * leave without its key being called.
 *
 * <p><b>Invariant.</b> No node is heavier than its parent. Weights are random, so the expected depth is logarithmic.
 */
@SuppressWarnings("ReferenceEquality")
final class KeyTree {
    static final class Node {
        private final Entry entry;
        private final int weight = ThreadLocalRandom.current().nextInt();
        private @Nullable Node parent;
        private @Nullable Node left;
        private @Nullable Node right;

        Node(Entry entry) {
            this.entry = entry;
        }
    }

    private @Nullable Node root;

    /** If comparing throws, nothing has changed. */
    void add(Node node) {
        Node parent = null;
        boolean isLeft = false;
        for (Node below = root; below != null; below = isLeft ? below.left : below.right) {
            parent = below;
            isLeft = compare(node.entry.key, below) < 0;
        }
        attach(node, parent, isLeft);
        while (node.parent != null && node.parent.weight < node.weight) {
            raise(node);
        }
    }

    void remove(Node node) {
        while (node.left != null && node.right != null) {
            raise(node.left.weight > node.right.weight ? node.left : node.right);
        }
        replace(node, node.left != null ? node.left : node.right);
    }

    /** Finds a key by looking at every entry, or if it is of the tree's class, at those that tie with it. */
    @Nullable
    Entry find(Object key, boolean compares) {
        return find(root, key, compares);
    }

    private static @Nullable Entry find(@Nullable Node node, Object key, boolean compares) {
        if (node == null) {
            return null;
        }
        int side = compares ? sideOf(key, node) : 0;
        if (side == 0 && node.entry.hasKey(key)) {
            return node.entry;
        }
        Entry found = side <= 0 ? find(node.left, key, compares) : null;
        return found == null && side >= 0 ? find(node.right, key, compares) : found;
    }

    private static int sideOf(Object key, Node node) {
        try {
            return compare(key, node);
        } catch (RuntimeException incomparable) {
            return 0;
        }
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object key, Node node) {
        return ((Comparable<Object>) key).compareTo(node.entry.key);
    }

    /** Has a node change places with its parent, and keeps the order. */
    private void raise(Node node) {
        Node parent = requireNonNull(node.parent);
        boolean isLeft = parent.left == node;
        replace(parent, node);
        attach(isLeft ? node.right : node.left, parent, isLeft);
        attach(parent, node, !isLeft);
    }

    private void replace(Node old, @Nullable Node node) {
        attach(node, old.parent, old.parent != null && old.parent.left == old);
    }

    private void attach(@Nullable Node node, @Nullable Node parent, boolean isLeft) {
        if (parent == null) {
            root = node;
        } else if (isLeft) {
            parent.left = node;
        } else {
            parent.right = node;
        }
        if (node != null) {
            node.parent = parent;
        }
    }
}
