package dev.millpond.testkit;

import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.support.Threads;
import dev.millpond.testkit.Venue.Rules;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A deadline holds its job, so with the clock standing still, a job that can be collected has no deadline left. */
class DeadlineReleaseTest extends ClockFixture {
    private static final Rules FAR_OFF = new Rules(ofDays(1), ofDays(1));

    @InEveryVenue
    void afterReturning(Venue venue) {
        assertFreed(new WeakReference<>(open(venue, FAR_OFF).submit(NOTHING)));
    }

    @InEveryVenue
    void afterThrowing(Venue venue) {
        assertFreed(new WeakReference<>(open(venue, FAR_OFF).submit(throwing(new IllegalStateException()))));
    }

    @InEveryVenue
    void afterTheStageOfAnAsyncTaskCompletes(Venue venue) {
        CompletableFuture<String> reply = new CompletableFuture<>();
        Reference<?> job =
                new WeakReference<>(open(venue, FAR_OFF).asyncTask(() -> reply).submit());
        clock.runDue();

        reply.complete("done");

        assertFreed(job);
    }

    @InEveryVenue
    void afterACancel(Venue venue) {
        Group group = open(venue, FAR_OFF);
        group.pause();

        assertFreed(cancelled(group.submit(NOTHING)));
    }

    @InEveryVenue
    void afterADiscard(Venue venue) {
        Group group = open(venue, FAR_OFF);
        group.pause();
        Reference<?> job = new WeakReference<>(group.submit(NOTHING));

        group.discardPending();

        assertFreed(job);
    }

    /** The supervisor stays for as long as any deadline is in a wheel, even one that holds nothing. */
    @Test
    void nothingIsLeftForTheSupervisorToWatch() {
        Pool pool =
                onClock(pond().keepAlive(ofMinutes(1)).maxQueueWait(ofDays(1)).maxRunTime(ofDays(1)));
        pool.submit(NOTHING);
        clock.runDue();
        assertThat(Threads.of("pond")).map(Thread::getName).contains("pond-supervisor");

        clock.advance(ofMinutes(1));

        eventually(() -> assertThat(Threads.of("pond")).isEmpty());
    }

    private static Reference<?> cancelled(Job<?> job) {
        job.cancel(false);
        return new WeakReference<>(job);
    }

    private void assertFreed(Reference<?> job) {
        clock.runDue();
        awaitCollected(job);
    }
}
