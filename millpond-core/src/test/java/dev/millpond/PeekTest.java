package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Gate;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PeekTest extends GroupContract {
    private final Runnable first = named("first", NOTHING);
    private final Runnable second = named("second", NOTHING);

    @BeforeEach
    void giveItARule() {
        group.setCapacity(10_000);
    }

    @Test
    void itShowsTheNextTaskAsItWasGivenAndLeavesItThere() throws Exception {
        Gate gate = saturate();
        Callable<String> task = () -> "result";
        Job<String> job = group.submit(task);
        group.execute(second);

        assertThat(next()).isSameAs(task);
        assertThat(next()).isSameAs(task);
        assertThat(group.peek().orElseThrow().id()).isEmpty();
        gate.open();
        assertThat(job.get()).isEqualTo("result");
    }

    @Test
    void itGivesTheGroupNameAndIdOfAPost() {
        saturate();
        long id = group.task(first).name("given").post();
        TaskInfo next = group.peek().orElseThrow();

        assertThat(next.group()).contains(group.name());
        assertThat(next.name()).isEqualTo("given");
        assertThat(next.id()).hasValue(id);
        assertThat(next.task()).isSameAs(first);
    }

    @Test
    void itLooksPastCancelledTasks() {
        saturate();
        List<Job<?>> ahead =
                Stream.<Job<?>>generate(() -> group.submit(first)).limit(100).toList();
        Job<?> last = group.submit(second);
        ahead.forEach(job -> job.cancel(false));
        assertThat(next()).isSameAs(second);

        last.cancel(false);
        assertThat(group.peek()).isEmpty();
    }

    @Test
    void neitherARunningTaskNorATimerIsInLineUntilTheTimerIsDue() {
        saturate();
        group.postAfter(ofSeconds(1), first);
        assertThat(group.peek()).isEmpty();

        clock.advance(ofSeconds(2));
        eventually(() -> assertThat(group.peek().map(TaskInfo::task)).containsSame(first));
    }

    @Test
    void itSeesWhatIsPendingInAChildOrWhilePaused() {
        group.pause();
        group.group("child").build().execute(first);
        assertThat(next()).isSameAs(first);
    }

    @Test
    void itIsNeverEmptyWhileWorkersTakeTasksAndOneIsStillPending() throws Exception {
        Gate start = saturate();
        Gate end = gate();
        for (int i = 0; i < 5_000; i++) {
            group.execute(first);
        }
        for (int i = 0; i < subject.parallelism(); i++) {
            group.execute(end::hold);
        }
        group.execute(second);

        start.open();
        while (end.arrivals() < subject.parallelism()) {
            assertThat(group.peek()).isPresent();
        }
        assertThat(next()).isSameAs(second);
    }

    private Object next() {
        return group.peek().orElseThrow().task();
    }
}
