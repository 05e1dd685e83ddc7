package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Eventually;
import dev.millpond.support.Fixture;
import dev.millpond.support.Submission;
import dev.millpond.support.Tasks;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pool stays open in these tests, and must let go of what it no longer needs. */
class ReleaseTest extends Fixture {
    private final Pool pool = build(Pool.builder().threads(1, 1).errorHandler((task, failure) -> {}));
    private final List<Reference<?>> watched = new CopyOnWriteArrayList<>();

    @Test
    void anExecutedTaskIsReleasedOnceItHasRun() {
        pool.execute(newTask(NOTHING));
        assertAllReleased();
    }

    @Test
    void aFailedTaskAndItsFailureAreReleased() {
        pool.execute(newTask(throwing(watch(new IOException()))));
        assertAllReleased();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1})
    void aFinishedJobAndItsResultAreReleased(long delay) throws Exception {
        watch(watch(pool.schedule(Object::new, delay, MILLISECONDS)).get());
        assertAllReleased();
    }

    @Test
    void finishedJobsThatTheCallerKeepsHoldNoTasks() {
        List<Job<?>> kept = Stream.of(Submission.values())
                .<Job<?>>map(submission -> submission.submit(pool, newTask(throwing(new IOException()))))
                .toList();
        assertAllReleased();
        assertThat(kept).allMatch(Job::isDone);
    }

    @Test
    void cancelledJobsThatTheCallerKeepsHoldNoTasksEvenWhileTheyAreQueued() {
        occupy(pool, 1);
        List<Job<?>> kept = Stream.of(Submission.values())
                .<Job<?>>map(submission -> submission.submit(pool, newTask(NOTHING)))
                .toList();
        kept.forEach(job -> job.cancel(false));
        assertAllReleased();
        assertThat(kept).allMatch(Job::isCancelled);
    }

    @Test
    void aCancelledTimerIsReleasedLongBeforeItIsDue() {
        watch(pool.schedule(newTask(NOTHING), 1, HOURS)).cancel(false);
        watch(pool.scheduleAtFixedRate(newTask(NOTHING), 1, 1, HOURS)).cancel(false);
        assertAllReleased();
    }

    @Test
    void aCancelledTimerThatTheCallerKeepsDoesNotHoldItsNeighbours() {
        watch(pool.schedule(NOTHING, 1, HOURS));
        Job<?> kept = pool.schedule(NOTHING, 1, HOURS);
        watch(pool.schedule(NOTHING, 1, HOURS));

        kept.cancel(false);
        watched.forEach(neighbour -> ((Job<?>) neighbour.get()).cancel(false));
        assertAllReleased();
        assertThat(kept.isCancelled()).isTrue();
    }

    @Test
    void aTaskReturnedByShutdownNowIsReleased() {
        occupy(pool, 1);
        pool.execute(newTask(NOTHING));
        assertThat(pool.shutdownNow().size()).isOne();
        assertAllReleased();
    }

    private Runnable newTask(Runnable body) {
        return watch(Tasks.named("watched", body));
    }

    private <T> T watch(T object) {
        watched.add(new WeakReference<>(object));
        return object;
    }

    private void assertAllReleased() {
        watched.forEach(Eventually::awaitCollected);
    }
}
