package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Gate;
import org.junit.jupiter.api.Test;

class WorkTest extends ShapeFixture {

    @Test
    void aWorkItemRunsOnceForEachSubmissionAndNeverOtherwise() throws Exception {
        Work work = group.work(counted("work"));
        group.drain();
        assertThat(runs).hasValue(0);

        ObjectKind.queue(work, 1).drain();
        assertThat(runs).hasValue(1);
        ObjectKind.queue(work, 200).drain();
        finish(group);
        assertThat(runs).hasValue(201);
    }

    @Test
    void itsRunsOverlapAsFarAsTheGroupAllows() throws Exception {
        Gate gate = gate();
        Work work = ObjectKind.queue(group.work(gate::hold), shape.width + 3);
        gate.awaitArrivals(shape.width);
        assertThat(work.drain(BRIEF)).isFalse();
        assertThat(gate.arrivals()).isEqualTo(shape.width);
        awaitPending(3);

        gate.open();
        work.drain();
        assertThat(gate.arrivals()).isEqualTo(shape.width + 3);
    }

    @Test
    void aDrainFollowsAWorkItemThatSubmitsItself() throws Exception {
        Work chain = group.work(() -> {
            if (runs.incrementAndGet() < 200) {
                ObjectKind.queue(ObjectKind.current(group), 1);
            }
        });
        ObjectKind.queue(chain, 1).drain();
        assertThat(runs).hasValue(200);
    }

    @Test
    void aFullGroupOfCapacityZeroRefusesNoCallback() throws Exception {
        Gate gate = saturate();
        group.setCapacity(0);
        assertThat(group.offer(NOTHING)).isFalse();

        ObjectKind.queue(group.work(counted("work")), 50);
        ObjectKind.queue(group.alarm(counted("alarm")), 5);
        gate.open();
        group.drain();
        assertThat(runs).hasValue(55);
    }

    @Test
    void pendingCallbacksTakeNoneOfTheCapacity() {
        saturate();
        group.setCapacity(1);
        ObjectKind.queue(group.work(NOTHING), 5);
        ObjectKind.queue(group.alarm(NOTHING), 5);
        assertThat(group.offer(NOTHING)).isTrue();
        assertThat(group.offer(NOTHING)).isFalse();
    }

    @Test
    void aPauseHoldsCallbacksBackUntilItEnds() throws Exception {
        Work work = group.work(counted("work"));
        group.pause();
        ObjectKind.queue(work, 2);
        Alarm alarm = ObjectKind.queue(group.alarm(counted("alarm")), 1);
        assertThat(work.drain(BRIEF)).isFalse();
        assertThat(alarm.drain(ZERO)).isFalse();
        assertThat(runs).hasValue(0);

        group.resume();
        work.drain();
        alarm.drain();
        assertThat(runs).hasValue(3);
    }

    @Test
    void aWorkItemThatNeverRunsOutHoldsUpNoOtherObjectOrTask() throws Exception {
        // Virtual threads on one carrier starve each other only if one happens to park.
        int rounds = shape == GroupShape.VIRTUAL_THREADS ? 100 : 1;
        for (int round = 0; round < rounds; round++) {
            Work flood = group.work(() -> ObjectKind.queue(ObjectKind.current(group), 1));
            ObjectKind.queue(flood, 1_000);

            ObjectKind.queue(group.work(counted("work")), 1).drain();
            ObjectKind.queue(group.alarm(counted("alarm")), 1).drain();
            group.submit(counted("task")).get();
            flood.discardAndClose();
        }
        assertThat(runs).hasValue(3 * rounds);
    }

    @Test
    void eachCallbackCountsAsOneTask() throws Exception {
        log.expectRecords();
        Gate gate = saturate();
        ObjectKind.queue(group.work(NOTHING), 4);
        ObjectKind.queue(group.alarm(NOTHING), 2);
        ObjectKind.queue(group.work(throwing(new IllegalStateException("broken"))), 3);
        Work dropped = ObjectKind.queue(group.work(NOTHING), 5);
        group.alarm(NOTHING).arm(AMPLE);
        assertCounts(shape.width + 14, 14, 0, 0, 0);

        dropped.discardPending();
        assertCounts(shape.width + 14, 9, 0, 0, 5);
        gate.open();
        group.drain();
        assertCounts(shape.width + 14, 0, shape.width + 6, 3, 5);
    }

    private void assertCounts(long accepted, long pending, long completed, long failed, long cancelled) {
        eventually(() -> assertThat(group.snapshot())
                .extracting(
                        Snapshot::accepted,
                        Snapshot::pending,
                        Snapshot::scheduled,
                        Snapshot::completed,
                        Snapshot::failed,
                        Snapshot::cancelled)
                .containsExactly(accepted, pending, 0L, completed, failed, cancelled));
    }
}
