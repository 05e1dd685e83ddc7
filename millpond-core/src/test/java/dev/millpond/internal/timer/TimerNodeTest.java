package dev.millpond.internal.timer;

import static dev.millpond.internal.timer.TimerNode.MAX_ARMED;
import static dev.millpond.internal.timer.TimerNode.MAX_STRIPES;
import static dev.millpond.internal.timer.TimerNode.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimerNodeTest {
    @Test
    void aDeadlineThatOverflowsNeverComes() {
        assertThat(TimerNode.after(2, NEVER - 3)).isEqualTo(NEVER - 1);
        assertThat(TimerNode.after(2, NEVER - 1)).isEqualTo(NEVER);
        assertThat(TimerNode.after(NEVER, NEVER)).isEqualTo(NEVER);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, (1 << 26) - 1, (1 << 27) - 1, Integer.MAX_VALUE, -1})
    void armingOrderSurvivesTheWrapOfItsCounter(int order) {
        Node earlier = new Node(7);
        Node later = new Node(7);
        earlier.setStripe(MAX_STRIPES - 1);
        earlier.setArmingOrder(order);
        later.setArmingOrder(order + 1);

        assertThat(earlier.compareDue(later)).isNegative();
        assertThat(later.compareDue(earlier)).isPositive();
        assertThat(earlier.stripe()).isEqualTo(MAX_STRIPES - 1);
    }

    @Test
    void theLargestTierAndIndexFitTogether() {
        CheckedWheel wheel = new CheckedWheel();
        Node node = wheel.arm(NEVER);
        wheel.churn(NEVER, Nursery.CAPACITY);
        int coarsestTier = node.tier();

        node.setPlace(coarsestTier, MAX_ARMED - 1);

        assertThat(node.tier()).isEqualTo(coarsestTier);
        assertThat(node.index()).isEqualTo(MAX_ARMED - 1);
    }
}
