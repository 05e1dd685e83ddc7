package dev.millpond.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.timer.Timers.Arming;
import dev.millpond.internal.timer.Timers.Cancel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimersTest {
    private static final int BATCH = 2;

    private int room = 100;
    private final Timers timers = new Timers(2, BATCH, count -> (room -= count) >= 0);

    @Test
    void onlyATimerThatMovesAttentionIsFirst() {
        assertThat(timers.arm(node(50, 0), 0, Timers.Claim.NEW)).isEqualTo(Arming.FIRST);
        assertThat(timers.arm(node(60, 0), 0, Timers.Claim.NEW)).isEqualTo(Arming.ARMED);
        assertThat(timers.arm(node(40, 0), 0, Timers.Claim.NEW)).isEqualTo(Arming.FIRST);
        assertThat(timers.attention()).isEqualTo(40);
    }

    @Test
    void theOnlyTimerIsFirstEvenIfItNeverComes() {
        assertThat(timers.arm(node(TimerNode.NEVER, 0), 0, Timers.Claim.NEW)).isEqualTo(Arming.FIRST);
        assertThat(timers.isEmpty()).isFalse();
    }

    @Test
    void expiryCoversEveryStripe() {
        Node one = armed(20, 0);
        Node other = armed(10, 1);
        armed(21, 1);
        assertThat(timers.attention()).isEqualTo(10);

        List<TimerNode> due = new ArrayList<>();
        assertThat(timers.expire(20, due::add)).isEqualTo(2);

        assertThat(due).containsExactlyInAnyOrder(one, other);
        assertThat(timers.size()).isOne();
        assertThat(timers.cancel(one, true)).isEqualTo(Cancel.NOT_ARMED);
    }

    @Test
    void aRepeatNeedsNoRoomAndIsNotCountedAgain() {
        room = BATCH;
        Node periodic = armed(1, 0);
        armed(2, 0);
        assertThat(timers.arm(node(3, 0), 0, Timers.Claim.NEW)).isEqualTo(Arming.FULL);

        assertThat(timers.cancel(periodic, false)).isEqualTo(Cancel.REMOVED);
        assertThat(timers.arm(periodic, 0, Timers.Claim.REPEAT)).isIn(Arming.ARMED, Arming.FIRST);
        assertThat(timers.accepted()).isEqualTo(2);
    }

    @Test
    void closingRemovesWhatMatchesAndRefusesEveryArming() {
        Node kept = armed(1, 0);
        Node one = armed(2, 0);
        Node other = armed(3, 1);

        assertThat(timers.close(node -> node != kept)).containsExactlyInAnyOrder(one, other);

        assertThat(timers.arm(node(4, 0), 0, Timers.Claim.NEW)).isEqualTo(Arming.CLOSED);
        assertThat(timers.arm(other, 0, Timers.Claim.REPEAT)).isEqualTo(Arming.CLOSED);
        assertThat(timers.cancel(kept, true)).isEqualTo(Cancel.REMOVED_LAST);
        assertThat(timers.cancelled()).isOne();
        assertThat(timers.isEmpty()).isTrue();
    }

    private Node armed(long deadline, int stripe) {
        Node node = node(deadline, stripe);
        assertThat(timers.arm(node, 0, Timers.Claim.NEW)).isIn(Arming.ARMED, Arming.FIRST);
        return node;
    }

    private static Node node(long deadline, int stripe) {
        Node node = new Node(deadline);
        node.setStripe(stripe);
        return node;
    }
}
