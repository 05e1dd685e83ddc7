package dev.millpond.internal.timer;

/** A binary heap in due order. It holds only the few timers that come next, and puts them in their exact order. */
final class NodeHeap extends NodeList {
    NodeHeap(int tier) {
        super(tier);
    }

    /** Returns the first deadline, or {@link TimerNode#NEVER} if there is none. */
    long earliest() {
        return size() == 0 ? TimerNode.NEVER : get(0).deadline;
    }

    void add(TimerNode node) {
        append(node);
        siftUp(size() - 1, node);
    }

    void remove(int index) {
        TimerNode last = get(size() - 1);
        dropLast();
        if (index < size()) {
            siftUp(sinkHole(index), last);
        }
    }

    /** Moves a hole down to a leaf. The last node nearly always belongs there, so this halves the comparisons. */
    private int sinkHole(int hole) {
        for (int child = 2 * hole + 1; child < size(); child = 2 * hole + 1) {
            if (child + 1 < size() && get(child + 1).compareDue(get(child)) < 0) {
                child++;
            }
            set(hole, get(child));
            hole = child;
        }
        return hole;
    }

    private void siftUp(int hole, TimerNode node) {
        while (hole > 0) {
            int parent = (hole - 1) / 2;
            if (get(parent).compareDue(node) <= 0) {
                break;
            }
            set(hole, get(parent));
            hole = parent;
        }
        set(hole, node);
    }
}
