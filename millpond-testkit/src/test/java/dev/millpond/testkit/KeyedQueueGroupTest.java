package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.Callback;
import dev.millpond.ContextHook;
import dev.millpond.Group;
import dev.millpond.Snapshot;
import dev.millpond.keyed.Ticket;
import dev.millpond.support.Gate;
import dev.millpond.support.VirtualThreads;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** A keyed queue's callbacks keep the rules of its group. */
class KeyedQueueGroupTest extends KeyedQueueFixture {
    private static final ThreadLocal<String> USER = ThreadLocal.withInitial(() -> "nobody");

    @InEveryVenue
    void noMoreRunAtOnceThanTheGroupAllows(Venue venue) {
        var queue = mail(open(venue)).limit(3).build(recorder);
        Gate gate = stall("slow");
        List.of("a", "b", "c", "d").forEach(key -> queue.add(key, "slow"));
        clock.runDue();
        assertCounts(queue, 0, 4 - venue.width, venue.width);
        release(gate);
        assertThat(events).hasSize(4);
    }

    @InEveryVenue
    void aPauseFromOneTaskStopsTheNextWhileHoldsAndTimeOutsGoOn(Venue venue) {
        Group group = open(venue);
        var queue = mail(group).limit(1).timeout(LIMIT).build(recorder);
        on("pause", () -> {
            queue.add("next", "1");
            group.pause();
        });
        run(queue, "a", "pause");
        clock.advance(ofSeconds(5));
        queue.addHeld("timed", "1", ofSeconds(1));
        clock.advance(ofSeconds(6));
        assertCounts(queue, 0, 1, 0);
        assertThat(events).containsExactly("a=pause at PT0S");

        resume(group);
        assertThat(events.stream().skip(1)).containsExactlyInAnyOrder("next=1 timed out at PT11S", "timed=1 at PT11S");
    }

    @Test
    void tasksTakeNoneOfTheGroupsCapacityAndIgnoreItsLimitOnWaiting() {
        Group group = onClock(2).group("tight").capacity(1).maxQueueWait(LIMIT).build();
        group.pause();
        var queue = mail(group).build(recorder);
        List.of("a", "b", "c").forEach(key -> queue.add(key, "1"));
        clock.advance(ofHours(1));
        assertThat(group.offer(NOTHING)).isTrue();
        resume(group);
        assertThat(events).containsExactlyInAnyOrder("a=1 at PT1H", "b=1 at PT1H", "c=1 at PT1H");
    }

    @InEverySerialVenue
    void aKeyThatAddsItselfWithoutEndDoesNotStarveTheGroupsTasks(Venue venue) {
        Group group = open(venue);
        var queue = mail(group).build(recorder);
        on("first", () -> {
            queue.add("a", "again");
            group.execute(queue::closeNow);
        });
        on("again", () -> queue.add("a", "again"));
        run(queue, "a", "first");
        assertThat(queue.isClosed()).isTrue();
    }

    @Test
    void bothEntryPointsRunInTheContextOfTheAddThatWasAccepted() {
        ContextHook carryUser = () -> {
            String adder = USER.get();
            return () -> {
                USER.set(adder);
                return () -> {
                    events.add("left " + USER.get());
                    USER.remove();
                };
            };
        };
        var queue = mail(onClock(pond().context(carryUser))).timeout(LIMIT).buildSharing(recorder);
        on("1", () -> events.add("as " + USER.get()));
        try {
            USER.set("ann");
            queue.addHeld("a", "1");
            USER.set("bob");
            queue.addHeld("b", "1");
            USER.set("eve");
            queue.add("a", "2");
            queue.markReady("a");
            clock.advance(LIMIT);
        } finally {
            USER.remove();
        }
        assertThat(events)
                .containsExactly("a=1 at PT0S", "as ann", "left ann", "b=1 timed out at PT10S", "as bob", "left bob");
    }

    @Test
    void aContextThatCannotBeCapturedFailsTheAddAndLeavesTheKeyFree() {
        var failure = new IllegalStateException("no context");
        var queue = mail(onClock(pond().context(() -> {
                    throw failure;
                })))
                .build(recorder);
        assertThatThrownBy(() -> queue.addHeld("a", "1")).isSameAs(failure);
        assertCounts(queue, 0, 0, 0);
    }

    @InEveryVenue
    void anOverrunningTaskIsInterruptedAndKeepsItsKeysTurnUntilItReturns(Venue venue) {
        Group group = open(venue, Venue.Rules.maxRunTime(LIMIT));
        var queue = mail(group).build(recorder);
        Gate gate = stall("slow");
        Ticket<String> slow = queue.addHeld("a", "slow", ofMinutes(1));
        clock.advance(ofMinutes(1));
        Ticket<String> next = queue.add("a", "next");

        assertTimesOutAfter(LIMIT, slow);
        gate.awaitInterrupts(1);
        assertThat(next).isNotDone();

        release(gate);
        clock.advance(ofHours(1));
        assertResult(next, "next!");
        assertThat(events).containsExactly("a=slow at PT1M", "a=next at PT1M10S");
        assertThat(failures.awaitOnly().task()).isEqualTo("key a");
        assertThat(failures.awaitOnly().cause()).isInstanceOf(TimeoutException.class);
        assertThat(group.snapshot())
                .extracting(Snapshot::accepted, Snapshot::expired, Snapshot::completed)
                .containsExactly(2L, 1L, 1L);
    }

    @Test
    void theLimitOnRunningTimeCoversTheEntryPointForTimeOuts() {
        var queue = mail(open(Venue.GROUP, Venue.Rules.maxRunTime(LIMIT)))
                .timeout(LIMIT)
                .build(recorder);
        Gate gate = stall("slow");
        queue.addHeld("a", "slow");
        clock.advance(LIMIT.multipliedBy(2));
        gate.awaitInterrupts(1);
        assertThat(failures.awaitOnly().task()).isEqualTo("key a");
    }

    @InEveryVenue
    void eachTaskHasItsOwnCallbackContext(Venue venue) {
        Group group = open(venue);
        var queue = mail(group).limit(1).build(recorder);
        List<Object> seen = new CopyOnWriteArrayList<>();
        Ticket<String> first = queue.addHeld("a", "first");
        var kept = new AtomicReference<Callback>();
        on("first", () -> {
            kept.set(group.currentCallback());
            seen.add(kept.get().group());
            seen.add(kept.get().source().orElseThrow());
            kept.get().onReturn(() -> events.add("returned, done: " + first.isDone()));
            queue.add("b", "next");
        });
        on("next", () -> seen.add(catchThrowable(kept.get()::group).getClass()));
        queue.markReady("a");
        clock.runDue();

        assertThat(seen).containsExactly(group, queue, IllegalStateException.class);
        assertThat(events).containsExactly("a=first at PT0S", "returned, done: false", "b=next at PT0S");
    }

    @Test
    void disassociatingDoesNotLetTheKeysNextTaskStart() throws Exception {
        Group group = group();
        var queue = mail(group).build(recorder);
        Gate gate = gate();
        on("first", () -> {
            group.currentCallback().disassociate();
            gate.hold();
        });
        run(queue, "a", "first");
        assertThat(queue.drain(ZERO)).isFalse();
        assertThat(run(queue, "a", "next")).isNotDone();
    }

    @InEveryVenue
    void atRestASnapshotCountsEachCallOfTheHandlerOnce(Venue venue) {
        Group group = open(venue);
        var queue = mail(group).timeout(LIMIT).build(recorder);
        on("bad", () -> {
            throw new IOException("refused");
        });
        group.pause();
        queue.add("removed", "1");
        queue.remove("removed");
        queue.add("cancelled", "1").cancel(false);
        IntStream.range(0, 100).forEach(key -> queue.add("k" + key, key % 10 == 5 ? "bad" : "1"));
        queue.addHeld("timed out", "1");
        Ticket<String> quitter = queue.add("quitter", "quit");
        on("quit", () -> quitter.cancel(false));
        resume(group);
        clock.advance(LIMIT);

        assertThat(group.snapshot())
                .extracting(
                        Snapshot::accepted,
                        Snapshot::completed,
                        Snapshot::failed,
                        Snapshot::cancelled,
                        Snapshot::expired,
                        Snapshot::pending,
                        Snapshot::scheduled)
                .containsExactly(102L, 91L, 10L, 1L, 0L, 0L, 0L);
    }

    @Test
    void aPinnedGroupRunsBothEntryPointsOnItsThread() {
        assertThat(threadsOfBothEntryPoints(open(Venue.PINNED_LOOP)))
                .map(Thread::getName)
                .containsOnly("pinned");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadGroupGivesEachCallAFreshVirtualThread() {
        Group group = onClock(1).group("calls").virtualThreads(true).build();
        assertThat(threadsOfBothEntryPoints(group)).doesNotHaveDuplicates().allMatch(VirtualThreads::isVirtual);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadGroupBlocksInMoreTasksThanThePoolHasWorkersAndCanInterruptOne() {
        var queue = mail(onClock(1).group("calls").virtualThreads(true).build())
                .limit(5)
                .build(recorder);
        Gate gate = stall("slow");
        Ticket<String> first = queue.add("first", "slow");
        IntStream.range(0, 9).forEach(key -> queue.add("k" + key, "slow"));
        gate.awaitArrivals(5);
        clock.runDue();
        assertCounts(queue, 0, 5, 5);
        first.cancel(true);
        gate.awaitInterrupts(1);
    }

    private List<Thread> threadsOfBothEntryPoints(Group group) {
        List<Thread> threads = new CopyOnWriteArrayList<>();
        on("1", () -> threads.add(Thread.currentThread()));
        var queue = mail(group).limit(1).timeout(LIMIT).build(recorder);
        group.pause();
        List.of("a", "b", "c").forEach(key -> queue.add(key, "1"));
        queue.addHeld("d", "1");
        resume(group);
        clock.advance(LIMIT);
        assertThat(threads).hasSize(4);
        return threads;
    }
}
