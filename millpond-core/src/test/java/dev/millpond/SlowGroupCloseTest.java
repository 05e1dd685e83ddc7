package dev.millpond;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.LogCapture;
import dev.millpond.support.ObservedClock;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A plain close drops nothing, however distant, and says why it is taking so long. */
class SlowGroupCloseTest extends Fixture {

    @ParameterizedTest
    @MethodSource("dev.millpond.GroupShape#onThisJvm")
    void itWaitsForAScheduledTaskAndLogsThat(GroupShape shape) throws Exception {
        var clock = new ObservedClock();
        Group group = shape.makeIn(build(Pool.builder()
                .threads(shape.workers, shape.workers)
                .tuning(tuning -> tuning.withClock(clock).withClosePatience(Duration.ofMillis(5)))));
        Job<String> tonight = group.schedule(() -> "ran", 12, HOURS);
        Caller<Boolean> closer = Caller.start(() -> {
            group.close();
            return tonight.isDone();
        });

        assertThat(LogCapture.textOf(log.awaitFirst())).contains(group.name(), "1 scheduled");
        assertThat(closer.isDone()).isFalse();

        clock.advance(Duration.ofHours(12));
        assertThat(closer.result()).isTrue();
        assertThat(tonight.get()).isEqualTo("ran");
    }
}
