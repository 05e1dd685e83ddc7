package dev.millpond.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A wheel beside a sorted list. Every operation goes to both, and fails if they disagree. */
final class CheckedWheel {
    /** The latest time there is: {@link TimerNode#NEVER} does not come. */
    static final long END_OF_TIME = TimerNode.NEVER - 1;

    /** More steps than one timer can need: down every level, into the heap and out, each with an idle call. */
    private static final int MOST_STEPS_PER_TIMER = 32;

    private final Wheel wheel = new Wheel();

    /** By deadline, and equal deadlines in arming order. */
    private final List<Node> sorted = new ArrayList<>();

    private long now;
    private long armings;
    private long calls;

    long now() {
        return now;
    }

    long attention() {
        return wheel.attention();
    }

    List<Node> armed() {
        return sorted;
    }

    Node arm(long deadline) {
        return arm(new Node(deadline), now);
    }

    Node arm(Node node, long seenTime) {
        wheel.add(node, seenTime);
        sorted.add(countDueBy(node.deadline()), node);
        armings++;
        checkSummary();
        return node;
    }

    void cancel(Node node) {
        assertTrue(wheel.remove(node), "an armed timer is removed");
        assertFalse(wheel.remove(node), "a timer is removed only once");
        sorted.remove(node);
        checkSummary();
    }

    /** Arms and cancels a time-out over and over, which turns the nursery's ring. */
    void churn(long deadline, int times) {
        Node node = new Node(deadline);
        for (int count = 0; count < times; count++) {
            wheel.add(node, now);
            assertTrue(wheel.remove(node), "an armed timer is removed");
        }
        armings++;
        checkSummary();
    }

    void advanceTo(long time) {
        now = Math.max(now, Math.min(time, END_OF_TIME));
    }

    /** Makes one call of {@link Wheel#expire}, and returns what came out. */
    List<TimerNode> step(int budget) {
        List<TimerNode> due = new ArrayList<>();
        int count = wheel.expire(now, budget, due::add);
        assertEquals(due.size(), count, "the count of timers passed on");
        assertTrue(count <= budget, "no more timers come out than the budget");
        for (TimerNode node : due) {
            assertTrue(node.deadline() <= now, () -> "a timer due at " + node.deadline() + " came out at " + now);
            assertSame(sorted.remove(0), node, "timers come out in due order");
            assertFalse(wheel.remove(node), "an expired timer is no longer armed");
        }
        checkSummary();
        return due;
    }

    /** Steps until the wheel wants no more attention. By {@link #checkSummary}, nothing is due then. */
    void catchUp(int budget) {
        while (attention() <= now) {
            assertTrue(++calls <= MOST_STEPS_PER_TIMER * armings, "the wheel asks for attention without progress");
            step(budget);
        }
    }

    /** Does as a punctual keeper would, up to and including the given time. */
    void keepTimeUntil(long time, int budget) {
        while (attention() <= Math.min(time, END_OF_TIME)) {
            advanceTo(attention());
            catchUp(budget);
        }
        advanceTo(time);
    }

    void checkContents() {
        Set<TimerNode> visited = new HashSet<>();
        wheel.forEach(node -> assertTrue(visited.add(node), "a timer is visited once"));
        assertThat(visited).as("the timers visited").isEqualTo(new HashSet<>(sorted));
    }

    private void checkSummary() {
        assertEquals(sorted.size(), wheel.size(), "the size");
        if (!sorted.isEmpty()) {
            assertTrue(
                    attention() <= sorted.get(0).deadline(),
                    () -> "attention at " + attention() + " is later than the deadline "
                            + sorted.get(0).deadline());
        }
    }

    private int countDueBy(long time) {
        // No node compares as equal, so the search ends after the last that is due.
        return -1 - Collections.binarySearch(sorted, null, (node, unused) -> node.deadline() <= time ? -1 : 1);
    }
}
