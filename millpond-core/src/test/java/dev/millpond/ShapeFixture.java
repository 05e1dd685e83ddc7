package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test against every {@link GroupShape}. */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.millpond.GroupShape#onThisJvm")
abstract class ShapeFixture extends Fixture {
    /** A grace or a wait that outlasts the hang guard, so a call that sat it out would fail its test. */
    static final Duration AMPLE = Duration.ofHours(1);

    /** A grace or a wait that the test makes sure runs out. */
    static final Duration BRIEF = Duration.ofMillis(5);

    @Parameter
    GroupShape shape;

    final AtomicInteger runs = new AtomicInteger();
    Group group;

    @BeforeEach
    final void makeGroup() {
        group = shape.makeIn(pool(shape.workers, shape.workers));
    }

    /** Returns once the group runs all that it can, so that further tasks stay pending. */
    final Gate saturate() {
        return occupy(group, shape.width);
    }

    /** A task with an identity and a name of its own, which adds to {@link #runs}. */
    final Runnable counted(String name) {
        return named(name, runs::incrementAndGet);
    }

    /** Starts the call, and returns once it has shut the group down and is waiting. */
    final <T> Caller<T> closingIn(Callable<T> close) {
        Caller<T> closer = Caller.blockedIn(close);
        eventually(() -> assertThat(group.isShutdown()).isTrue());
        return closer;
    }

    final void awaitPending(long count) {
        eventually(() -> assertThat(group.snapshot().pending()).isEqualTo(count));
    }

    static List<Object> tasksOf(List<TaskInfo> infos) {
        return infos.stream().map(TaskInfo::task).toList();
    }
}
