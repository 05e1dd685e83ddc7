package dev.millpond.internal.group;

import dev.millpond.internal.lock.Mutex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Walks a node and all below it. */
final class Tree {
    private Tree() {}

    /** Passes on the nodes of each tree, parents before their children, while holding that tree's lock. */
    static void visit(Node from, Consumer<List<Node>> action) {
        List<Node> tops = new ArrayList<>(List.of(from));
        for (int index = 0; index < tops.size(); index++) {
            Mutex lock = tops.get(index).lock();
            try {
                action.accept(below(tops.get(index), tops::add));
            } finally {
                lock.unlock();
            }
        }
    }

    /** Returns the nodes under the caller's lock, and passes on the tops of any other trees. */
    static List<Node> below(Node top, Consumer<Node> otherTops) {
        List<Node> nodes = new ArrayList<>(List.of(top));
        for (int index = 0; index < nodes.size(); index++) {
            Children children = nodes.get(index).children;
            if (children != null) {
                children.forEach(child -> (child.joined ? (Consumer<Node>) nodes::add : otherTops).accept(child));
            }
        }
        return nodes;
    }
}
