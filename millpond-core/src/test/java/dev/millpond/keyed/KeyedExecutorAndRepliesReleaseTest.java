package dev.millpond.keyed;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.support.Fixture;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What has ended is not kept, though the executor or the table is open and busy. */
@Tag("once")
class KeyedExecutorAndRepliesReleaseTest extends Fixture {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Group group = pool(2, 2).group("orders").build();
    private final Map<String, Reference<Object>> watched = new HashMap<>();

    @Test
    void aCancelledJobsPayloadIsFreedWhileItsKeyIsBlockedAndTheJobIsKept() {
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        occupy(task -> executor.execute("a", task), 1);
        List<Job<String>> jobs = new ArrayList<>();
        for (String place : List.of("first", "middle", "last")) {
            jobs.add(executor.submit("a", watch(place)::toString));
            executor.execute("a", NOTHING);
        }

        jobs.forEach(job -> job.cancel(false));

        awaitAllCollected();
        assertThat(jobs).allMatch(Job::isCancelled);
    }

    @Test
    void idleKeysLeaveNothingHoweverTheirTasksEnded() throws Exception {
        KeyedExecutor<Object> executor = KeyedExecutor.in(group).build();
        KeyedExecutor<Object> gapped =
                KeyedExecutor.in(group).gap(Duration.ofMillis(1)).build();
        occupy(task -> executor.execute("busy", task), 1);
        List<Job<?>> kept = new ArrayList<>();

        group.pause();
        kept.add(executor.submit(watch("discarded"), () -> 1));
        executor.discardPending();
        kept.add(executor.submit(watch("cancelled"), () -> 1));
        kept.get(1).cancel(false);
        executor.execute(watch("executed"), watch("task", new AtomicInteger())::incrementAndGet);
        kept.add(executor.submit(watch("submitted"), () -> 1));
        kept.add(executor.submitAsync(watch("asynchronous"), () -> CompletableFuture.completedFuture(1)));
        kept.add(gapped.submit(watch("rested"), () -> 1));
        group.resume();

        awaitAllCollected();
        assertThat(kept).allMatch(Job::isDone);
    }

    @Test
    void anEndedExpectationLeavesNeitherKeyNorTicketNorReplyUntilItsTimeOut() {
        Replies<Object, Object> replies = Replies.in(group);
        expect(replies, "failed with all", HOUR, (key, ticket) -> replies.failAll(new IOException("reset")));
        replies.expect("still expected", HOUR);
        expect(replies, "completed", HOUR, (key, ticket) -> replies.complete(key, watch("reply")));
        expect(replies, "failed", HOUR, (key, ticket) -> replies.fail(key, new IOException("reset")));
        expect(replies, "cancelled", HOUR, (key, ticket) -> ticket.cancel(false));
        expect(replies, "timed out", Duration.ZERO, (key, ticket) -> ticket.stage());

        awaitAllCollected();
        assertThat(replies.size()).isEqualTo(1);
    }

    @Test
    void aGroupLetsGoOfWhatHasBeenClosedThoughItsTimesHaveNotCome() throws Exception {
        useAndClose();

        awaitAllCollected();
    }

    private void useAndClose() throws Exception {
        try (Replies<String, String> replies = watch("table", Replies.in(group));
                KeyedExecutor<String> executor =
                        watch("executor", KeyedExecutor.in(group).gap(HOUR).build())) {
            replies.expect("a", HOUR);
            executor.execute("a", NOTHING);
            executor.drain();
        }
    }

    private void expect(
            Replies<Object, Object> replies, String name, Duration timeout, BiConsumer<Object, Ticket<?>> ending) {
        Object key = watch(name + " key");
        ending.accept(key, watch(name + " ticket", replies.expect(key, timeout)));
    }

    private Object watch(String name) {
        return watch(name, new Object());
    }

    private <T> T watch(String name, T object) {
        watched.put(name, new WeakReference<>(object));
        return object;
    }

    private void awaitAllCollected() {
        eventually(() -> {
            System.gc();
            assertThat(watched.keySet())
                    .filteredOn(name -> !watched.get(name).refersTo(null))
                    .isEmpty();
        });
    }
}
