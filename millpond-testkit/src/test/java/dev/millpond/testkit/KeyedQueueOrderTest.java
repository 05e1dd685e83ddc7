package dev.millpond.testkit;

import static dev.millpond.Priority.HIGH;
import static dev.millpond.Priority.LOW;
import static dev.millpond.keyed.Ticket.Admission.ACCEPTED;
import static dev.millpond.keyed.Ticket.Admission.DUPLICATE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.keyed.KeyedTask;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a keyed queue's tasks start: holds, priorities, the limit, and one run of a key at a time. */
class KeyedQueueOrderTest extends KeyedQueueFixture {

    @Test
    void aHeldTaskRunsOnceHoweverOftenItIsMarkedReady() {
        Group group = group();
        var queue = mail(group).build(recorder);
        queue.addHeld("a", "1");
        clock.advance(ofHours(1));
        assertCounts(queue, 1, 0, 0);
        group.pause();

        assertThat(queue.markReady("a")).isTrue();
        assertThat(queue.markReady("a")).isFalse();
        assertThat(queue.markReady("unknown")).isFalse();
        assertCounts(queue, 0, 1, 0);
        resume(group);
        assertThat(queue.markReady("a")).isFalse();
        assertThat(events).containsExactly("a=1 at PT1H");
    }

    @Test
    void aHandlerCanMarkAnotherTaskReady() {
        var queue = mail(group()).build(recorder);
        on("first", () -> queue.markReady("b"));
        queue.addHeld("b", "second");
        run(queue, "a", "first");
        assertThat(events).containsExactly("a=first at PT0S", "b=second at PT0S");
    }

    @InEveryVenue
    void aTaskThatIsHeldForATimeStartsWhenThatEnds(Venue venue) {
        var queue = mail(open(venue)).build(recorder);
        queue.addHeld("late", "1", ofDays(30));
        queue.addHeld("soon", "1", NANOSECOND);
        queue.addHeld("never", "1", ChronoUnit.FOREVER.getDuration());
        clock.advance(ofDays(365));
        assertThat(events).containsExactly("soon=1 at PT0.000000001S", "late=1 at PT720H");
        assertThat(queue.remove("never")).contains("1");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE})
    void aHoldOfZeroOrLessIsNone(long nanos) {
        var queue = mail(pausedGroup()).build(recorder);
        queue.addHeld("a", "1", ofNanos(nanos));
        assertCounts(queue, 0, 1, 0);
    }

    @Test
    void markingReadyEndsATimedHoldEarlyAndForGood() {
        var queue = mail(group()).build(recorder);
        queue.addHeld("a", "1", LIMIT);
        assertThat(queue.markReady("a")).isTrue();
        clock.runDue();
        queue.addHeld("a", "2");

        clock.advance(ofHours(1));
        assertThat(events).containsExactly("a=1 at PT0S");
        assertThat(queue.remove("a")).contains("2");
    }

    @Test
    void tasksStartByPriorityAndThenInTheOrderThatTheyBecameReady() {
        Group group = pausedGroup();
        var queue = mail(group).limit(1).build(recorder);
        queue.addHeld("marked", "4");
        queue.addHeld("timed", "5", LIMIT);
        queue.addHeld("markedLow", "8", LOW);
        queue.addHeld("timedHigh", "2", LIMIT, HIGH);
        queue.add("low", "7", LOW);
        queue.add("plain", "3");
        queue.add("high", "1", HIGH);
        queue.markReady("markedLow");
        queue.markReady("marked");
        clock.advance(LIMIT);
        queue.add("last", "6");

        resume(group);
        assertThat(values()).containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
    }

    @Test
    void holdsThatEndTogetherKeepTheOrderOfTheirAdds() {
        var queue = mail(group()).limit(1).build(recorder);
        List<String> added = IntStream.range(0, 1_500).mapToObj(String::valueOf).toList();
        added.forEach(value -> queue.addHeld("k" + value, value, LIMIT));
        clock.advance(LIMIT);
        assertThat(values()).isEqualTo(added);
    }

    @Test
    void aLowPriorityGetsAboutOneStartIn64() {
        Group group = pausedGroup();
        var queue = mail(group).limit(1).build(recorder);
        queue.add("low", "low", LOW);
        IntStream.range(0, 200).forEach(key -> queue.add("k" + key, "high", HIGH));
        resume(group);
        assertThat(values().indexOf("low")).isBetween(32, 64);
    }

    @Test
    void asManyRunAtOnceAsTheLimitAndNoMore() {
        var queue = mail(group()).limit(3).build(recorder);
        Gate first = stall("first");
        stall("slow");
        run(queue, "a", "first");
        List.of("b", "c", "d", "e").forEach(key -> queue.add(key, "slow"));
        clock.runDue();
        assertCounts(queue, 0, 2, 3);

        release(first);
        assertCounts(queue, 0, 1, 3);
        assertThat(queue.peek("e")).isPresent();
    }

    @Test
    void aKeyIsFreeOnceItsTaskStartsButItsNextTaskWaitsAndHoldsUpNoOther() {
        var queue = mail(group()).build(recorder);
        Gate gate = stall("slow");
        run(queue, "a", "slow");
        assertThat(queue.peek("a")).isEmpty();
        assertThat(queue.remove("a")).isEmpty();

        assertThat(run(queue, "a", "next").admission()).isEqualTo(ACCEPTED);
        assertThat(queue.add("a", "third").admission()).isEqualTo(DUPLICATE);
        run(queue, "b", "other");
        assertThat(values()).containsExactly("slow", "other");
        assertCounts(queue, 0, 1, 1);

        release(gate);
        assertThat(values()).containsExactly("slow", "other", "next");
    }

    @Test
    void aTaskThatWaitedForItsKeyKeepsItsPlaceInLine() {
        Group group = group();
        var queue = mail(group).limit(2).build(recorder);
        Gate gate = stall("slow");
        stall("stuck");
        run(queue, "a", "slow");
        run(queue, "a", "next");
        run(queue, "b", "stuck");
        run(queue, "c", "younger");

        release(gate);
        assertThat(values()).containsExactly("slow", "stuck", "next", "younger");
    }

    @InEveryVenue
    void aHandlerCanAddItsOwnKeyAgain(Venue venue) {
        var queue = mail(open(venue)).capacity(1).build(recorder);
        Gate gate = gate();
        on("first", () -> {
            queue.add("a", "again");
            gate.hold();
        });
        run(queue, "a", "first");
        assertThat(values()).containsExactly("first");
        release(gate);
        assertThat(values()).containsExactly("first", "again");
    }

    @Test
    void aKeyThatIsAddedAgainHasNeitherTheOldPlaceNorTheOldPriority() {
        Group group = pausedGroup();
        var queue = mail(group).limit(1).build(recorder);
        queue.add("a", "old", HIGH);
        queue.add("b", "other");
        queue.remove("a");
        queue.add("a", "new");
        resume(group);
        assertThat(values()).containsExactly("other", "new");
    }

    @Test
    void aFailureOfEitherEntryPointIsReportedAndTheQueueCarriesOnAtItsLimit() {
        var queue = mail(group()).limit(2).timeout(LIMIT).build(recorder);
        var checked = new IOException("refused");
        var error = new StackOverflowError("deep");
        on("checked", () -> {
            throw checked;
        });
        on("error", () -> {
            throw error;
        });
        assertThat(failureOf(run(queue, "a", "checked"))).isSameAs(checked);
        assertThat(failureOf(run(queue, "b", "error"))).isSameAs(error);
        for (String key : List.of("c", "d", "e")) {
            queue.addHeld(key, "checked");
            clock.advance(LIMIT);
        }
        assertThat(failures.reported())
                .containsExactly(
                        new Failures.Failure("key a", checked),
                        new Failures.Failure("key b", error),
                        new Failures.Failure("key c", checked),
                        new Failures.Failure("key d", checked),
                        new Failures.Failure("key e", checked));

        stall("slow");
        List.of("a", "b", "c").forEach(key -> run(queue, key, "slow"));
        assertCounts(queue, 0, 1, 2);
    }

    @Test
    void theErrorHandlerIsGivenTheKeyAndTheValue() {
        List<Object> reported = new CopyOnWriteArrayList<>();
        Pool pool = onClock(pond().errorHandler((task, failure) -> reported.add(task.task())));
        on("bad", () -> {
            throw new IOException("refused");
        });
        run(mail(pool).build(recorder), "a", "bad");
        assertThat(reported).containsExactly(new KeyedTask<>("a", "bad"));
    }

    private List<String> values() {
        return events.stream()
                .map(event -> event.substring(event.indexOf('=') + 1, event.indexOf(' ')))
                .toList();
    }
}
