package dev.millpond;

import static dev.millpond.support.Tasks.named;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.ObservedClock;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ObjectContextTest extends Fixture {
    private final ObservedClock clock = new ObservedClock();
    private final UserContext context = new UserContext();
    private final Failures failures = new Failures();
    private final Pool pool =
            build(Pool.builder().threads(0, 1).errorHandler(failures).tuning(tuning -> tuning.withClock(clock)));
    private final Group group = pool.group("requests").context(context).build();
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    private final Runnable look = named("look", () -> seen.add(context.user.get()));

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void eachCallbackRunsInTheContextOfWhoeverQueuedItAndLeavesNoneBehind(ObjectKind kind) throws Exception {
        context.user.set("maker");
        CallbackSource object = kind.makeIn(group, look);
        group.pause();
        for (String user : List.of("ann", "bob", "cy")) {
            context.user.set(user);
            ObjectKind.queue(object, 1);
        }
        group.resume();
        object.drain();
        assertThat(context.left).hasValue(3);
        pool.submit(look).get();
        assertThat(seen).containsExactly("ann", "bob", "cy", "nobody");
    }

    @Test
    void everyTickEntersAndLeavesTheContextOfTheArming() throws Exception {
        Alarm alarm = group.alarm(look);
        context.user.set("ann");
        alarm.arm(Schedule.every(ofSeconds(1)));
        context.user.set("bob");
        for (int tick = 1; tick <= 3; tick++) {
            clock.advance(ofSeconds(1));
            assertThat(seen.take()).isEqualTo("ann");
            alarm.drain();
            assertThat(context.left).hasValue(tick);
        }
    }

    @Test
    void puttingAnAlarmOffReplacesItsContext() throws Exception {
        Alarm alarm = group.alarm(look);
        context.user.set("ann");
        alarm.arm(ofSeconds(1));
        context.user.set("bob");
        alarm.arm(ofSeconds(2));
        clock.advance(ofSeconds(2));
        assertThat(seen.take()).isEqualTo("bob");
    }

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void aSubmittersInheritableThreadLocalDoesNotReachTheWorkerThatItStarts(ObjectKind kind) throws Exception {
        CallbackSource object = kind.makeIn(pool, () -> seen.add(String.valueOf(Inherited.USER.get())));
        Caller.start(() -> {
                    Inherited.USER.set("ann");
                    return ObjectKind.queue(object, 1);
                })
                .result();
        assertThat(seen.take()).isEqualTo("null");
    }

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void aFailureToCaptureGoesToTheCallerAndQueuesNothing(ObjectKind kind) {
        var failure = new IllegalStateException("no session");
        ContextHook broken = () -> {
            throw failure;
        };
        CallbackSource object = kind.makeIn(pool.group("broken").context(broken).build(), look);
        assertThatThrownBy(() -> ObjectKind.queue(object, 1)).isSameAs(failure);
        assertThat(pool.snapshot().accepted()).isZero();
    }

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void aFailureToEnterIsReportedInsteadOfTheRunAndTheObjectCarriesOn(ObjectKind kind) throws Exception {
        var failure = new IllegalStateException("session over");
        var entries = new AtomicInteger();
        ContextHook failingOnce = () -> () -> {
            if (entries.incrementAndGet() == 1) {
                throw failure;
            }
            return () -> {};
        };
        CallbackSource object =
                kind.makeIn(pool.group("flaky").context(failingOnce).build(), look);
        ObjectKind.queue(object, 2).drain();
        assertThat(failures.reported()).containsExactly(new Failures.Failure("look", failure));
        assertThat(seen).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void aCallbackInAContextStillKnowsItsObject(ObjectKind kind) throws Exception {
        CallbackSource object = kind.makeIn(group, () -> {
            seen.add(ObjectKind.current(group).name());
            seen.add(group.currentCallback().name().orElse("nameless"));
            look.run();
        });
        object.setName("flush");
        context.user.set("ann");
        ObjectKind.queue(object, 1).drain();
        assertThat(failures.reported()).isEmpty();
        assertThat(seen).containsExactly("flush", "flush", "ann");
    }

    private static final class Inherited {
        static final ThreadLocal<String> USER = new InheritableThreadLocal<>();
    }
}
