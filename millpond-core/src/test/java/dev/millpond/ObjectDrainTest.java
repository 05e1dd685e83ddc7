package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Caller;
import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Draining, discarding and closing one object. */
@ParameterizedClass(name = "{0} in {1}")
@CsvSource({"WORK_ITEM, POOL", "WORK_ITEM, LIMITED_GROUP", "ALARM, POOL", "ALARM, LIMITED_GROUP"})
class ObjectDrainTest extends Fixture {
    private static final Duration AMPLE = ofHours(1);
    private static final Duration BRIEF = ofMillis(5);

    private final ObjectKind kind;
    private final Group group;
    private final AtomicInteger runs = new AtomicInteger();
    private final Gate gate = gate();
    private final BlockingQueue<Optional<Throwable>> thrown = new LinkedBlockingQueue<>();

    ObjectDrainTest(ObjectKind kind, GroupShape shape) {
        this.kind = kind;
        this.group = shape.makeIn(pool(shape.workers, shape.workers));
    }

    @Test
    void aDrainWaitsForRunningAndPendingCallbacksAndLeavesTheObjectUsable() throws Exception {
        CallbackSource object = busyWithPending(3);
        assertThat(object.drain(BRIEF)).isFalse();
        Caller<Integer> drainer = Caller.blockedIn(() -> object.drain(AMPLE) ? runs.get() : -1);
        gate.open();
        assertThat(drainer.result()).isEqualTo(4);

        ObjectKind.queue(object, 1).drain();
        assertThat(runs).hasValue(5);
    }

    @Test
    void aDrainDoesNotWaitForOtherObjectsOrTasks() throws Exception {
        CallbackSource stuck = ObjectKind.queue(kind.makeIn(group, gate::hold), 1);
        gate.awaitArrivals(1);
        CallbackSource object = ObjectKind.queue(kind.makeIn(group, runs::incrementAndGet), 3);
        object.drain();
        assertThat(runs).hasValue(3);

        occupy(group, 1);
        assertThat(object.drain(ZERO)).isTrue();
        assertThat(stuck.drain(ZERO)).isFalse();
    }

    @Test
    void anInterruptEndsADrainAndDiscardsNothing() throws Exception {
        CallbackSource object = busyWithPending(2);
        Caller<?> untimed = blockedIn(object::drain);
        Caller<?> timed = Caller.blockedIn(() -> object.drain(AMPLE));
        for (Caller<?> drainer : List.of(untimed, timed)) {
            drainer.interrupt();
            assertThat(drainer.failure()).isInstanceOf(InterruptedException.class);
        }
        gate.open();
        object.drain();
        assertThat(runs).hasValue(3);
    }

    @Test
    void aDiscardDropsOnlyThisObjectsPendingCallbacksAndInterruptsNothing() throws Exception {
        CallbackSource object = busyWithPending(3);
        var otherRuns = new AtomicInteger();
        ObjectKind.queue(kind.makeIn(group, otherRuns::incrementAndGet), 2);

        assertThat(object.discardPending()).isEqualTo(3);
        assertThat(object.discardPending()).isZero();
        assertThat(object.drain(BRIEF)).isFalse();
        gate.open();
        group.drain();
        assertThat(runs).hasValue(1);
        assertThat(otherRuns).hasValue(2);
        assertThat(gate.interrupts()).isZero();

        ObjectKind.queue(object, 1).drain();
        assertThat(runs).hasValue(2);
    }

    @Test
    void aDiscardEndsTheDrainsThatWaitedForThoseCallbacks() throws Exception {
        group.pause();
        CallbackSource object = ObjectKind.queue(kind.makeIn(group, runs::incrementAndGet), 2);
        Caller<?> ofObject = blockedIn(object::drain);
        Caller<?> ofGroup = blockedIn(group::drain);

        object.discardPending();
        ofObject.result();
        ofGroup.result();
        assertThat(runs).hasValue(0);
    }

    @Test
    void aCloseDoesNotWaitAndLetsAcceptedCallbacksFinish() throws Exception {
        CallbackSource object = busyWithPending(2);
        assertThat(object.isClosed()).isFalse();
        object.close();
        object.close();
        assertThat(object.isClosed()).isTrue();
        object.setName("flush");
        assertThatIllegalStateException()
                .isThrownBy(() -> ObjectKind.queue(object, 1))
                .withMessageContainingAll("flush", "closed");

        gate.open();
        object.drain();
        assertThat(runs).hasValue(3);
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aCallbackMayCloseItsOwnObject() throws Exception {
        CallbackSource object = attempting(() -> ObjectKind.current(group).close());
        assertThat(thrown.take()).isEmpty();
        assertThat(object.isClosed()).isTrue();
    }

    @Test
    void aCallbackCannotWaitForItselfAndTheAttemptChangesNothing() throws Exception {
        List<ThrowingCallable> waits = List.of(
                () -> ObjectKind.current(group).drain(),
                () -> ObjectKind.current(group).drain(AMPLE),
                () -> ObjectKind.current(group).discardAndClose(),
                group::drain,
                group::close,
                () -> group.close(AMPLE),
                group::discardAndClose);
        for (ThrowingCallable wait : waits) {
            CallbackSource object = attempting(wait);
            assertThat(thrown.take()).containsInstanceOf(IllegalStateException.class);
            assertThat(object.isClosed()).isFalse();
        }
    }

    @Test
    void aCallbackMayDrainAnotherObjectOfItsGroup() throws Exception {
        CallbackSource other = kind.makeIn(group, runs::incrementAndGet);
        attempting(() -> ObjectKind.queue(other, 3).drain());
        assertThat(thrown.take()).isEmpty();
        assertThat(runs).hasValue(3);
    }

    @Test
    void inALoopThatDrainWouldNeverEndAndSoThrows() throws Exception {
        group.setLimit(1);
        CallbackSource other = kind.makeIn(group, NOTHING);
        attempting(other::drain);
        assertThat(thrown.take()).as("with nothing to wait for").isEmpty();
        attempting(() -> ObjectKind.queue(other, 1).drain());
        assertThat(thrown.take()).containsInstanceOf(IllegalStateException.class);
    }

    @Test
    void aDiscardingCloseWaitsOnlyForTheRunningCallback() throws Exception {
        CallbackSource object = busyWithPending(3);
        Caller<?> closer = blockedIn(object::discardAndClose);
        eventually(() -> assertThat(group.snapshot().cancelled()).isEqualTo(3));
        assertThat(closer.isDone()).isFalse();
        assertThatIllegalStateException().isThrownBy(() -> ObjectKind.queue(object, 1));

        gate.open();
        closer.result();
        assertThat(runs).hasValue(1);
        finish(group);
        assertThat(runs).hasValue(1);
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aCallbackThatQueuesItselfDuringADiscardingCloseIsQuietlyIgnored() throws Exception {
        CallbackSource object = attempting(() -> {
            gate.hold();
            ObjectKind.queue(ObjectKind.current(group), 1);
        });
        gate.awaitArrivals(1);
        Caller<?> closer = blockedIn(object::discardAndClose);
        eventually(() -> assertThat(object.isClosed()).isTrue());
        gate.open();
        closer.result();
        finish(group);
        assertThat(thrown).containsExactly(Optional.empty());
    }

    @Test
    void aRefusalThatEndsACallbackIsReportedUnlessItsOwnObjectIsClosed() throws Exception {
        var failures = new Failures();
        Group reporting = group.group("reporting").errorHandler(failures).build();
        CallbackSource closing = kind.makeIn(reporting, () -> {
            ObjectKind.current(group).close();
            ObjectKind.queue(ObjectKind.current(group), 1);
        });
        ObjectKind.queue(closing, 1).drain();
        assertThat(failures.reported()).isEmpty();

        ObjectKind.queue(kind.makeIn(reporting, () -> ObjectKind.queue(closing, 1)), 1)
                .drain();
        assertThat(failures.awaitOnly().cause()).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void anInterruptedDiscardingCloseStillCloses() {
        CallbackSource object = busyWithPending(1);
        Caller<?> closer = blockedIn(object::discardAndClose);
        closer.interrupt();
        assertThat(closer.failure()).isInstanceOf(InterruptedException.class);
        assertThat(object.isClosed()).isTrue();
        assertThat(object.discardPending()).isZero();
    }

    /** An object with one callback held at the gate, and more that cannot start before that opens. */
    private CallbackSource busyWithPending(int pending) {
        CallbackSource object = kind.makeIn(group, () -> {
            gate.hold();
            runs.incrementAndGet();
        });
        ObjectKind.queue(object, 1);
        group.execute(gate::hold);
        gate.awaitArrivals(2);
        return ObjectKind.queue(object, pending);
    }

    /** Makes the call from the callback of a new object, and adds its outcome to {@link #thrown}. */
    private CallbackSource attempting(ThrowingCallable call) {
        return ObjectKind.queue(kind.makeIn(group, () -> thrown.add(Optional.ofNullable(catchThrowable(call)))), 1);
    }

    private static Caller<?> blockedIn(Step step) {
        return Caller.blockedIn(() -> {
            step.run();
            return null;
        });
    }
}
