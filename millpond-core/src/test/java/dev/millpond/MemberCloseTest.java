package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What a group's drains and closes do to its work items and alarms. */
class MemberCloseTest extends ShapeFixture {

    @Test
    void aDrainWaitsForCallbacksAndLeavesAlarmsArmed() throws Exception {
        Alarm distant = armed(group);
        Gate gate = gate();
        ObjectKind.queue(group.group("child").build().work(gate::hold), 3);
        assertThat(group.drain(BRIEF)).isFalse();

        gate.open();
        group.drain();
        assertThat(gate.arrivals()).isEqualTo(3);
        assertThat(distant.isArmed()).isTrue();
    }

    @Test
    void aDiscardListsEachObjectThatLostCallbacksOnceAndLeavesAllUsable() throws Exception {
        Gate gate = saturate();
        Work work = ObjectKind.queue(group.work(counted("work")), 3);
        Alarm alarm = ObjectKind.queue(group.group("child").build().alarm(counted("alarm")), 2);
        Alarm distant = armed(group);

        assertThat(tasksOf(group.discardPending())).containsExactlyInAnyOrder(work, alarm);
        assertThat(distant.isArmed()).isTrue();
        ObjectKind.queue(work, 1);
        ObjectKind.queue(alarm, 1);
        gate.open();
        group.drain();
        assertThat(runs).hasValue(2);
    }

    @Test
    void aShutdownClosesAndDisarmsButLetsPendingCallbacksRun() throws Exception {
        Gate gate = saturate();
        Work work = ObjectKind.queue(group.work(counted("work")), 3);
        Alarm alarm = ObjectKind.queue(group.alarm(counted("alarm")), 2);
        alarm.arm(Schedule.every(AMPLE));
        Alarm below = armed(group.group("child").build());

        group.shutdown();
        assertThat(List.of(work, alarm, below)).allMatch(CallbackSource::isClosed);
        assertThat(List.of(alarm, below)).noneMatch(Alarm::isArmed);
        assertThat(group.isTerminated()).isFalse();
        gate.open();
        awaitTermination(group);
        assertThat(runs).hasValue(5);
    }

    @Test
    void aShutDownGroupRefusesNewMembersSubmissionsAndArmings() {
        Work work = group.work(NOTHING);
        Alarm alarm = armed(group);
        group.shutdown();

        assertThat(List.<ThrowingCallable>of(
                        () -> group.work(NOTHING),
                        () -> group.alarm(NOTHING),
                        work::submit,
                        () -> alarm.arm(AMPLE.multipliedBy(2)),
                        () -> alarm.arm(Instant.EPOCH),
                        () -> alarm.arm(Schedule.every(AMPLE)),
                        () -> alarm.arm(Schedule.following(last -> null))))
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOf(RejectedExecutionException.class)
                        .hasMessageContaining(group.name()));
        assertThat(alarm.disarm()).isFalse();
    }

    @Test
    void aForcedShutdownInterruptsCallbacksAndHandsBackOnlyTasks() throws Exception {
        Gate gate = gate();
        Work work = ObjectKind.queue(group.work(gate::hold), shape.width + 2);
        gate.awaitArrivals(shape.width);
        ObjectKind.queue(group.alarm(counted("alarm")), 1);
        Runnable task = counted("task");
        group.execute(task);

        assertThat(group.shutdownNow()).containsExactly(task);
        awaitTermination(group);
        assertThat(gate.interrupts()).isEqualTo(shape.width);
        assertThat(gate.arrivals()).isEqualTo(shape.width);
        assertThat(runs).hasValue(0);
        assertThat(work.drain(ZERO)).isTrue();
    }

    @Test
    void aBoundedCloseRunsWhatIsPendingAndReportsEveryOpenObjectOnce() throws Exception {
        Gate gate = saturate();
        Work busy = ObjectKind.queue(group.work(counted("busy")), 3);
        Work idle = group.work(NOTHING);
        Alarm below = armed(group.group("child").build());
        ObjectKind.queue(group.work(counted("closed before")), 1).close();

        Caller<CloseReport> closer = closingIn(() -> group.close(AMPLE.multipliedBy(2)));
        gate.open();
        CloseReport report = closer.result();
        assertThat(report.closed()).containsExactlyInAnyOrder(busy, idle, below);
        assertThat(report.isClean()).isTrue();
        assertThat(runs).hasValue(4);

        busy.close();
        below.discardAndClose();
        assertThat(group.close(AMPLE).closed()).isEmpty();
    }

    @Test
    void whenTheGraceRunsOutTheReportNamesTheObjectsThatRunAndThoseThatLostCallbacks() throws Exception {
        Gate gate = gate();
        Work stuck = ObjectKind.queue(group.work(gate::hold), shape.width);
        stuck.setName("upload");
        gate.awaitArrivals(shape.width);
        Alarm late = ObjectKind.queue(group.alarm(counted("late")), 2);

        CloseReport report = group.close(BRIEF);
        assertThat(report.closed()).containsExactlyInAnyOrder(stuck, late);
        assertThat(tasksOf(report.discarded())).containsExactly(late);
        assertThat(report.running()).hasSize(shape.width).allSatisfy(callback -> {
            assertThat(callback.task()).isSameAs(stuck);
            assertThat(callback.name()).isEqualTo("upload");
            assertThat(callback.stack()).map(StackTraceElement::getMethodName).contains("hold");
        });
        awaitTermination(group);
        assertThat(gate.interrupts()).isEqualTo(shape.width);
        assertThat(runs).hasValue(0);
    }

    @Test
    void aDiscardingCloseDropsPendingCallbacksAtOnceAndInterruptsNothing() throws Exception {
        Gate gate = gate();
        Work work = ObjectKind.queue(group.work(gate::hold), shape.width + 2);
        gate.awaitArrivals(shape.width);
        Work closedBefore = ObjectKind.queue(group.work(counted("closed before")), 2);
        closedBefore.close();
        Alarm distant = armed(group);

        Caller<CloseReport> closer = closingIn(group::discardAndClose);
        awaitPending(0);
        assertThat(closer.isDone()).isFalse();
        gate.open();
        CloseReport report = closer.result();
        assertThat(tasksOf(report.discarded())).containsExactlyInAnyOrder(work, closedBefore);
        assertThat(report.closed()).containsExactlyInAnyOrder(work, distant);
        assertThat(report.running()).isEmpty();
        assertThat(gate.interrupts()).isZero();
        assertThat(gate.arrivals()).isEqualTo(shape.width);
        assertThat(runs).hasValue(0);
    }

    @Test
    void closingAChildLeavesTheObjectsOfItsParentAndSiblingAlone() throws Exception {
        Group child = group.group("child").build();
        Alarm member = armed(child);
        Alarm ofParent = armed(group);
        Work ofSibling = group.group("sibling").build().work(counted("sibling"));

        assertThat(child.close(AMPLE).closed()).containsExactly(member);
        assertThat(ofParent.isArmed()).isTrue();
        ObjectKind.queue(ofSibling, 1).drain();
        assertThat(runs).hasValue(1);
    }

    @Test
    void whatACallbackStartsDuringACloseIsRefused() throws Exception {
        Gate gate = gate();
        Alarm other = group.alarm(counted("other"));
        List<Throwable> refusals = new CopyOnWriteArrayList<>();
        Work work = group.work(() -> {
            gate.hold();
            refusals.add(catchThrowable(() -> ObjectKind.queue(ObjectKind.current(group), 1)));
            refusals.add(catchThrowable(() -> other.arm(ZERO)));
            refusals.add(catchThrowable(() -> group.work(counted("new")).submit()));
        });
        work.submit();
        gate.awaitArrivals(1);

        Caller<CloseReport> closer = closingIn(() -> group.close(AMPLE));
        eventually(() -> assertThat(List.of(work, other)).allMatch(CallbackSource::isClosed));
        gate.open();
        assertThat(closer.result().isClean()).isTrue();
        assertThat(refusals).hasSize(3).hasOnlyElementsOfType(RejectedExecutionException.class);
        assertThat(runs).hasValue(0);
    }

    @Test
    void aCloseEndsAPauseAndRunsTheCallbacksThatItHeld() {
        group.pause();
        ObjectKind.queue(group.work(counted("work")), 2);
        ObjectKind.queue(group.alarm(counted("alarm")), 2);
        armed(group);
        group.close();
        assertThat(runs).hasValue(4);
    }

    @Test
    void aCloseWaitsForACallbackThatHasDisassociated() throws Exception {
        Gate gate = gate();
        Work work = group.work(() -> {
            group.currentCallback().disassociate();
            gate.hold();
            runs.incrementAndGet();
        });
        work.submit();
        gate.awaitArrivals(1);
        work.discardAndClose();
        assertThat(group.drain(BRIEF)).isFalse();

        Caller<CloseReport> closer = closingIn(group::discardAndClose);
        assertThat(group.isTerminated()).isFalse();
        gate.open();
        closer.result();
        assertThat(runs).hasValue(1);
    }

    private Alarm armed(Group owner) {
        Alarm alarm = owner.alarm(counted("distant"));
        alarm.arm(AMPLE);
        return alarm;
    }
}
