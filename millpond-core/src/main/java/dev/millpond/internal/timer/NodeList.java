package dev.millpond.internal.timer;

import java.util.Arrays;
import java.util.function.Consumer;

/**
 * An unordered list in which each node knows its index, so that removal takes constant time. It is paged: growing
 * copies no nodes, and memory follows the size both ways.
 */
class NodeList {
    private static final int PAGE_BITS = 6;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;

    private final int tier;
    private TimerNode[][] pages = new TimerNode[2][];
    private int size;

    NodeList(int tier) {
        this.tier = tier;
    }

    final int size() {
        return size;
    }

    final TimerNode get(int index) {
        return pages[index >>> PAGE_BITS][index & (PAGE_SIZE - 1)];
    }

    final void set(int index, TimerNode node) {
        pages[index >>> PAGE_BITS][index & (PAGE_SIZE - 1)] = node;
        node.setPlace(tier, index);
    }

    /** Appends a node. If memory runs out, nothing has changed. */
    final void append(TimerNode node) {
        if ((size & (PAGE_SIZE - 1)) == 0) {
            openPage(size >>> PAGE_BITS);
        }
        set(size++, node);
    }

    /** Removes the node at an index by moving the last one into its place. */
    final void removeAt(int index) {
        TimerNode last = get(size - 1);
        if (index != size - 1) {
            set(index, last);
        }
        dropLast();
    }

    /** Forgets the last node without touching it, so it may already be in another list. */
    final void dropLast() {
        size--;
        int page = size >>> PAGE_BITS;
        pages[page][size & (PAGE_SIZE - 1)] = null;
        // One empty page stays, or a size that hovers at a page's edge would allocate every time.
        if ((size & (PAGE_SIZE - 1)) == 0 && page + 1 < pages.length) {
            pages[page + 1] = null;
        }
    }

    final void forEach(Consumer<TimerNode> action) {
        for (int index = 0; index < size; index++) {
            action.accept(get(index));
        }
    }

    private void openPage(int page) {
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, page * 2);
        }
        if (pages[page] == null) {
            pages[page] = new TimerNode[PAGE_SIZE];
        }
    }
}
