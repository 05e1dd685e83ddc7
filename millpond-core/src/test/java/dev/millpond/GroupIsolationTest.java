package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.support.Caller;
import dev.millpond.support.Eventually;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ending or draining a group reaches those below it, and nothing above or beside it. */
class GroupIsolationTest extends Fixture {
    private static final Duration AMPLE = Duration.ofHours(1);
    private static final Duration BEAT = Duration.ofMillis(100);

    private final ObservedClock clock = new ObservedClock();
    private final Pool pool = build(Pool.builder().threads(4, 4).tuning(tuning -> tuning.withClock(clock)));

    @ParameterizedTest
    @EnumSource
    void endingALoopEndsItsChildrenAndLeavesEveryOtherTaskUntouched(GroupEnding ending) throws Exception {
        Group parent = pool.group("parent").build();
        Group sibling = parent.group("sibling").limit(1).build();
        Group loop = parent.group("loop").limit(1).build();
        Group child = loop.group("child").build();
        Job<?> childsSeries = child.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
        List<Gate> gates = new ArrayList<>();
        List<Job<?>> others = new ArrayList<>();
        for (Group other : List.of(pool, parent, sibling)) {
            gates.add(occupy(other, 1));
            others.addAll(List.of(other.submit(NOTHING), other.schedule(NOTHING, 12, HOURS)));
        }
        loop.execute(NOTHING);

        ending.apply(loop);
        awaitTermination(loop);
        assertThat(child.isTerminated()).isTrue();
        assertThat(childsSeries.isCancelled()).isTrue();

        assertThat(List.of(pool, parent, sibling)).noneMatch(Group::isShutdown);
        gates.forEach(Gate::open);
        clock.advance(Duration.ofHours(12));
        for (Job<?> job : others) {
            job.get();
        }
        assertThat(gates).map(Gate::interrupts).containsOnly(0);
    }

    @ParameterizedTest
    @EnumSource
    void endingThePoolEndsItsGroupsEvenPausedAndIdleOnes(GroupEnding ending) throws Exception {
        Group idle = pool.group("idle").build();
        Group pinned = pool.group("pinned").pinned("device").build();
        Group paused = pool.group("paused").build();
        Thread device = pinned.submit(Thread::currentThread).get();
        paused.pause();
        Job<?> held = paused.submit(NOTHING);

        ending.apply(pool);
        awaitTermination(pool);
        assertThat(List.of(idle, pinned, paused)).allMatch(Group::isTerminated);
        assertThat(held.isDone()).isTrue();
        assertThat(device.isAlive()).isFalse();
    }

    @Test
    void neitherDrainConcernsAGroupAboveOrBeside() throws Exception {
        Group parent = pool.group("parent").build();
        Group sibling = parent.group("sibling").limit(1).build();
        Group drained = parent.group("drained").build();
        occupy(parent, 1);
        occupy(sibling, 1);
        Job<?> siblings = sibling.submit(NOTHING);
        Job<?> own = drained.submit(NOTHING);

        drained.drain();
        assertThat(own.isDone()).isTrue();
        assertThat(drained.discardPending()).isEmpty();
        assertThat(siblings.isDone()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHeartbeatMissesNoBeatWhileAnotherGroupIsClosedAndThenCollected(boolean fromItsOwnTask) throws Exception {
        var beats = new AtomicInteger();
        pool.group("heartbeat").build().postEvery(BEAT, beats::incrementAndGet);

        List<Reference<?>> remains = closeBusyGroup(fromItsOwnTask, () -> beat(beats));
        beat(beats);
        remains.forEach(Eventually::awaitCollected);
        beat(beats);
    }

    private void beat(AtomicInteger beats) {
        for (int i = 0; i < 5; i++) {
            int expected = beats.get() + 1;
            clock.advance(BEAT);
            eventually(() -> assertThat(beats).hasValue(expected));
        }
    }

    /** Returns weak references to the group and to all that it was given. */
    private List<Reference<?>> closeBusyGroup(boolean fromItsOwnTask, Runnable meanwhile) throws Exception {
        Group group = pool.group("busy in " + pool.name()).build();
        List<Object> given = new ArrayList<>(List.of(group, group.name()));
        for (int i = 0; i < 10; i++) {
            Runnable timer = named("timer " + i, NOTHING);
            given.add(timer);
            group.postEvery(Duration.ofMinutes(1), timer);
        }
        Gate gate = gate();
        Job<?> job = group.submit(gate::hold);
        given.add(job);
        gate.awaitArrivals(1);

        Caller<?> closer;
        if (fromItsOwnTask) {
            group.submit(() -> {
                        assertThatIllegalStateException().isThrownBy(() -> group.close(AMPLE));
                        group.shutdown();
                    })
                    .get();
            closer = Caller.blockedIn(() -> group.awaitTermination(1, HOURS));
        } else {
            closer = Caller.blockedIn(() -> group.close(AMPLE));
        }
        meanwhile.run();
        assertThat(closer.isDone()).isFalse();

        gate.open();
        closer.result();
        job.get();
        assertThat(gate.interrupts()).isZero();
        assertThat(group.isTerminated()).isTrue();
        return given.stream().<Reference<?>>map(WeakReference::new).toList();
    }
}
