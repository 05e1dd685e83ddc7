package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A high and a low group share their parent's one place, in a pool whose one worker is busy with normal tasks. */
class PriorityInversionTest extends Fixture {
    private static final int NORMAL_TASKS = 10_000;
    private static final int A_FEW_TURNS = 500;

    private final Pool pool = pool(1, 1);
    private final Group parent = pool.group("parent").limit(1).build();
    private final Group high = parent.group("high").priority(Priority.HIGH).build();
    private final Group low = parent.group("low").priority(Priority.LOW).build();
    private final AtomicInteger normalStarts = new AtomicInteger();

    @Test
    void theHighOneIsNotHeldUpByALowTaskThatStillWaitsForAWorker() throws Exception {
        Gate gate = occupy(pool, 1);
        low.execute(NOTHING);
        Job<Integer> urgent = high.submit(normalStarts::get);
        for (int i = 0; i < NORMAL_TASKS; i++) {
            pool.execute(normalStarts::incrementAndGet);
        }
        gate.open();

        assertThat(urgent.get()).isLessThanOrEqualTo(1);
    }

    @Test
    void aTrickleOfHighTasksDoesNotStarveTheLowOne() throws Exception {
        Gate gate = occupy(pool, 1);
        Job<Integer> patient = low.submit(normalStarts::get);
        queueNormalTasksWithATrickle(NORMAL_TASKS);
        gate.open();

        assertThat(patient.get()).isLessThan(A_FEW_TURNS);
    }

    @Test
    void norDoesItStarveAnUnrelatedLowGroup() throws Exception {
        Group unrelated = pool.group("unrelated").priority(Priority.LOW).build();
        Gate gate = occupy(pool, 1);
        for (int i = 0; i < NORMAL_TASKS; i++) {
            low.execute(NOTHING);
        }
        queueNormalTasksWithATrickle(NORMAL_TASKS / 2);
        Job<Job<Integer>> halfway = pool.submit(() -> unrelated.submit(normalStarts::get));
        queueNormalTasksWithATrickle(NORMAL_TASKS / 2);
        gate.open();

        assertThat(halfway.get().get()).isLessThan(NORMAL_TASKS / 2 + A_FEW_TURNS);
    }

    /** The normal tasks submit the high ones, so the pace of the trickle does not depend on time. */
    private void queueNormalTasksWithATrickle(int tasks) {
        for (int i = 0; i < tasks; i++) {
            pool.execute(() -> {
                if (normalStarts.incrementAndGet() % 8 == 0) {
                    high.offer(NOTHING);
                }
            });
        }
    }
}
