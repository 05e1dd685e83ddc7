package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.keyed.Replies;
import dev.millpond.keyed.Ticket;
import dev.millpond.model.Action;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** An expectation ends once, as the one call that claims it says, and its stage hears of that. */
class RepliesCheck {
    private static final Duration TIMEOUT = ofSeconds(1);

    @Test
    void completeAgainstTheTimeOutFailAllAndCancel() {
        Rig.exploreObjects((rig, group) -> {
            Replies<Integer, String> replies = Replies.in(group);
            Ticket<String> ticket = replies.expect(1, TIMEOUT);
            AtomicInteger told = new AtomicInteger();
            ticket.stage().whenComplete((reply, failure) -> told.incrementAndGet());
            settle();
            List<Verdict> claims = new ArrayList<>();
            rig.clock.advance(TIMEOUT);
            race(
                    claim(claims, Verdict.COMPLETED, () -> replies.complete(1, "reply")),
                    claim(claims, Verdict.FAILED, () -> replies.failAll(new IOException()) == 1),
                    claim(claims, Verdict.CANCELLED, () -> ticket.cancel(false)));
            settle();
            Verdict verdict = Verdict.of(ticket);
            assertThat(claims)
                    .as("calls that claim to have ended it")
                    .isEqualTo(verdict == Verdict.TIMED_OUT ? List.of() : List.of(verdict));
            assertThat(told).as("calls of its stage").hasValue(1);
            assertThat(replies.size()).as("replies expected").isZero();
        });
    }

    @Test
    void completeAndExpectingAgainAgainstTheTimeOut() {
        Rig.exploreObjects((rig, group) -> {
            Replies<Integer, String> replies = Replies.in(group);
            Ticket<String> first = replies.expect(1, TIMEOUT);
            settle();
            rig.clock.advance(TIMEOUT);
            dawdle();
            boolean matched = replies.complete(1, "reply");
            Ticket<String> second = replies.expect(1, TIMEOUT);
            settle();
            assertThat(Verdict.of(first)).isEqualTo(matched ? Verdict.COMPLETED : Verdict.TIMED_OUT);
            assertThat(second.isDone()).as("ended before its time").isFalse();
            rig.pass(TIMEOUT);
            assertThat(Verdict.of(second)).isEqualTo(Verdict.TIMED_OUT);
        });
    }

    @Test
    void expectAgainstAFailingClose() {
        Rig.exploreObjects((rig, group) -> {
            Replies<Integer, String> replies = Replies.in(group);
            List<Ticket<String>> tickets = new ArrayList<>();
            AtomicInteger failed = new AtomicInteger();
            race(() -> tickets.add(replies.expect(1, TIMEOUT)), () -> failed.set(replies.close(new IOException())));
            assertThat(Verdict.of(tickets.get(0)))
                    .as("an expectation that met the close")
                    .isEqualTo(failed.get() == 1 ? Verdict.FAILED : Verdict.REFUSED);
            // No time passes, so a timer that was left behind would hold the pool open.
            rig.assertEndsInOrder();
        });
    }

    private static Action claim(List<Verdict> claims, Verdict verdict, BooleanSupplier ends) {
        return () -> {
            dawdle();
            if (ends.getAsBoolean()) {
                claims.add(verdict);
            }
        };
    }
}
