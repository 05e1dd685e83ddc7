package dev.millpond.testkit;

import static dev.millpond.keyed.Ticket.Admission.ACCEPTED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.keyed.Ticket;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A keyed queue's time-out, from a task's acceptance to its start. */
class KeyedQueueTimeOutTest extends KeyedQueueFixture {

    @InEveryVenue
    void aHeldTaskTimesOutAndFreesItsKeyAndItsPlace(Venue venue) {
        var queue = mail(open(venue)).capacity(1).timeout(LIMIT).build(recorder);
        Ticket<String> ticket = queue.addHeld("a", "1");

        assertTimesOutAfter(LIMIT, ticket);

        assertThat(failureOf(ticket)).hasMessageContainingAll("mail", "'a'", "PT10S");
        assertCounts(queue, 0, 0, 0);
        assertResult(run(queue, "a", "2"), "2!");
        assertThat(events).containsExactly("a=1 timed out at PT10S", "a=2 at PT10S");
        assertThat(failures.reported()).isEmpty();
    }

    @Test
    void theTimeRunsFromAcceptanceHoweverATaskBecameReady() {
        var queue = mail(group()).limit(1).timeout(LIMIT).build(recorder);
        stall("slow");
        run(queue, "running", "slow");
        queue.add("ready", "1");
        queue.addHeld("marked", "1");
        queue.addHeld("timed", "1", ofSeconds(3));
        queue.addHeld("early", "1", ofSeconds(7));
        queue.add("running", "1");
        clock.advance(ofSeconds(5));
        queue.markReady("marked");
        queue.markReady("early");

        clock.advance(ofHours(1));
        assertThat(events.stream().skip(1))
                .containsExactlyInAnyOrderElementsOf(Stream.of("ready", "marked", "timed", "early", "running")
                        .map(key -> key + "=1 timed out at PT10S")
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 11})
    void aHoldThatLastsAsLongAsTheTimeOutEndsInIt(int seconds) {
        mail(group()).timeout(LIMIT).build(recorder).addHeld("a", "1", ofSeconds(seconds));
        clock.advance(ofHours(1));
        assertThat(events).containsExactly("a=1 timed out at PT10S");
    }

    @Test
    void aTaskThatHasStartedNeverTimesOut() {
        Gate gate = stall("slow");
        Ticket<String> ticket = run(mail(group()).timeout(LIMIT).build(recorder), "a", "slow");
        clock.advance(ofHours(1));
        release(gate);

        assertResult(ticket, "slow!");
        assertThat(gate.interrupts()).isZero();
        assertThat(events).containsExactly("a=slow at PT0S");
    }

    @ParameterizedTest
    @ValueSource(strings = {"processed", "removed", "cancelled"})
    void anEarlierTasksTimeOutDoesNotReachTheNextWithItsKey(String end) {
        var queue = mail(group()).timeout(LIMIT).build(recorder);
        Ticket<String> first = queue.addHeld("a", "1");
        switch (end) {
            case "processed" -> queue.markReady("a");
            case "removed" -> queue.remove("a");
            default -> first.cancel(false);
        }
        clock.advance(ofSeconds(6));

        assertTimesOutAfter(LIMIT, queue.addHeld("a", "2"));
        assertThat(events).filteredOn(event -> event.contains("timed out")).containsExactly("a=2 timed out at PT16S");
    }

    @Test
    void aHandlerWithoutAnEntryPointForTimeOutsHasThemReported() {
        mail(group()).timeout(LIMIT).build((String key, String value) -> value).addHeld("a", "secret");
        clock.advance(LIMIT);
        assertThat(failures.awaitOnly().task()).isEqualTo("key a");
        assertThat(failures.awaitOnly().cause()).isInstanceOf(TimeoutException.class);
    }

    @Test
    void asManyTimeOutsAreHandledAtOnceAsTheLimit() {
        var queue = mail(group()).limit(2).timeout(LIMIT).build(recorder);
        Gate gate = stall("slow");
        List.of("a", "b", "c").forEach(key -> queue.addHeld(key, "slow"));
        clock.advance(LIMIT);
        assertThat(gate.arrivals()).isEqualTo(2);
        assertResult(run(queue, "a", "1"), "1!");

        release(gate);
        assertThat(gate.arrivals()).isEqualTo(3);
    }

    @Test
    void aBacklogOfTimeOutsDoesNotStarveReadyTasks() {
        Group loop = open(Venue.LOOP);
        var queue = mail(loop).timeout(LIMIT).build(recorder);
        loop.pause();
        IntStream.range(0, 100).forEach(key -> queue.add("k" + key, "old"));
        clock.advance(LIMIT);
        queue.add("a", "new");
        resume(loop);
        assertThat(events.stream().limit(2)).contains("a=new at PT10S");
    }

    @Test
    void theEntryPointForTimeOutsCanAddTheKeyAgain() {
        var queue = mail(group()).capacity(1).timeout(LIMIT).build(recorder);
        on("1", () -> queue.add("a", "2"));
        queue.addHeld("a", "1");
        clock.advance(LIMIT);
        assertThat(events).containsExactly("a=1 timed out at PT10S", "a=2 at PT10S");
    }

    @Test
    void thousandsThatAreDueAtOnceAllTimeOutThen() {
        var queue = mail(group()).timeout(LIMIT).build(recorder);
        IntStream.range(0, 3_000).forEach(key -> queue.addHeld("k" + key, "1"));
        clock.advance(LIMIT);
        assertThat(new HashSet<>(events)).hasSize(3_000).allMatch(event -> event.endsWith("timed out at PT10S"));
        assertThat(events).hasSize(3_000);
    }

    @InEveryVenue
    void withEveryWorkerBlockedTheTicketFailsAndTheKeyIsFreedOnTime(Venue venue) {
        Group group = open(venue);
        var queue = mail(group).capacity(1).timeout(LIMIT).build(recorder);
        Gate gate = block(venue, group);
        Ticket<String> ticket = queue.add("a", "1");
        Caller<String> waiter = Caller.blockedIn(ticket::get);

        assertTimesOutAfter(LIMIT, ticket);

        assertThat(waiter.failure()).hasCauseInstanceOf(TimeoutException.class);
        assertThat(queue.add("a", "2").admission()).isEqualTo(ACCEPTED);
        assertThat(events).as("the handler needs a worker").isEmpty();
        clock.advance(ofSeconds(1));
        release(gate);
        assertThat(events).containsExactlyInAnyOrder("a=1 timed out at PT11S", "a=2 at PT11S");
    }

    @ParameterizedTest
    @EnumSource(names = {"POOL", "GROUP"})
    void withEveryWorkerBlockedAStageRunsOnTheReserveThread(Venue venue) {
        timeOutWithAStage(venue);
        assertThat(events).containsExactly("stage on pond-reserve");
    }

    @InEverySerialVenue
    void whereTasksRunOneAtATimeAStageWaitsItsTurn(Venue venue) {
        Gate gate = timeOutWithAStage(venue);
        assertThat(events).isEmpty();

        release(gate);
        String stage = "stage on " + (venue == Venue.PINNED_LOOP ? "pinned" : "pond-\\d");
        assertThat(events).hasSize(2).contains("a=1 timed out at PT10S").anyMatch(event -> event.matches(stage));
    }

    @Test
    void aStageThatBlocksDelaysNoOtherTimeOut() {
        Group group = open(Venue.POOL);
        var queue = mail(group).timeout(LIMIT).build(recorder);
        block(Venue.POOL, group);
        Gate inStage = gate();
        for (int i = 0; i < 3; i++) {
            Ticket<String> ticket = queue.add("a", "1");
            ticket.stage().whenComplete((result, failure) -> inStage.hold());
            assertTimesOutAfter(LIMIT, ticket);
        }
        release(inStage);
        assertThat(inStage.arrivals()).isEqualTo(3);
    }

    private Gate timeOutWithAStage(Venue venue) {
        Group group = open(venue);
        var queue = mail(group).timeout(LIMIT).build(recorder);
        Gate gate = block(venue, group);
        Ticket<String> ticket = queue.add("a", "1");
        ticket.stage()
                .whenComplete((result, failure) ->
                        events.add("stage on " + Thread.currentThread().getName()));
        assertTimesOutAfter(LIMIT, ticket);
        return gate;
    }
}
