package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Batch;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "on the pool: {0}")
@ValueSource(booleans = {false, true})
class SetLimitTest extends Fixture {
    private final Group group;

    SetLimitTest(boolean onThePool) {
        group = onThePool
                ? build(Pool.builder().threads(5, 5).limit(3))
                : pool(5, 5).group("limited").limit(3).build();
    }

    @Test
    void raisingItStartsPendingTasksAtOnce() {
        Gate gate = occupy(group, 3);
        for (int i = 0; i < 5; i++) {
            group.execute(gate::hold);
        }
        group.setLimit(4);
        gate.awaitArrivals(4);
        assertThat(group.limit()).isEqualTo(4);
        assertThat(group.snapshot().pending()).isEqualTo(4);

        group.setLimit(Group.UNLIMITED);
        gate.awaitArrivals(5);
    }

    @Test
    void loweringItLetsRunningTasksFinishAndStartsNoneUntilTheyAreBelowIt() throws Exception {
        List<Gate> running = List.of(occupy(group, 1), occupy(group, 1), occupy(group, 1));
        Batch pending = Batch.submit(group, 100, () -> LockSupport.parkNanos(100_000));
        group.setLimit(2);

        running.get(0).open();
        eventually(() -> assertThat(group.snapshot().completed()).isPositive());
        GroupContract.allowStrayStarts();
        assertThat(pending.peak()).isZero();
        running.get(1).open();
        assertThat(pending.await().peak()).isOne();
        assertThat(running).map(Gate::interrupts).containsOnly(0);
    }

    @Test
    void aChildIsHeldToItsParentsNewLimit() throws Exception {
        Group child = group.group("child").limit(2).build();
        assertThat(child.limit()).isEqualTo(2);
        group.setLimit(1);

        assertThat(child.limit()).isOne();
        assertThat(Batch.submit(child, 100, () -> LockSupport.parkNanos(100_000))
                        .await()
                        .peak())
                .isOne();
    }

    @Test
    void noTaskIsLostWhileTheRulesKeepChanging() throws Exception {
        Batch batch = Batch.submit(group, 1_000, () -> LockSupport.parkNanos(10_000));
        for (int i = 0; group.snapshot().pending() > 0; i++) {
            group.pause();
            group.setLimit(1 + i % 3);
            group.resume();
            LockSupport.parkNanos(100_000);
        }
        assertThat(batch.await().peak()).isLessThanOrEqualTo(3);
    }
}
