package dev.millpond;

import static dev.millpond.Cancellation.CANCELLED;
import static dev.millpond.Cancellation.FINISHED;
import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static dev.millpond.support.Tasks.throwing;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Eventually;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PostTest extends GroupContract {

    @Test
    void plainDelayedAndRepeatingPostsReadTheIdThatTheirPosterGot() throws Exception {
        BlockingQueue<Long> seen = new LinkedBlockingQueue<>();
        Runnable readId = () -> seen.add(group.currentCallback().id().orElse(0));
        List<Long> ids = List.of(
                group.post(readId),
                group.task(readId).name("named").post(),
                group.postAfter(ofSeconds(1), readId),
                group.postEvery(ofSeconds(1), readId));
        clock.advance(ofSeconds(1));

        eventually(() -> assertThat(seen).containsExactlyInAnyOrderElementsOf(ids));
        assertThat(ids).doesNotHaveDuplicates().doesNotContain(0L);
    }

    @Test
    void onlyAPostedTaskHasAnId() throws Exception {
        occupy(group, subject.parallelism() - 1);
        Gate gate = gate();
        group.post(gate::hold);
        gate.awaitArrivals(1);
        Job<OptionalLong> next = group.submit(() -> group.currentCallback().id());

        assertThat(group.isCurrent()).isFalse();
        gate.open();
        assertThat(next.get()).isEmpty();
    }

    @Test
    void aFailureGoesToTheHandlerUnderTheGivenName() {
        var failure = new IOException();
        group.task(named("own text", throwing(failure))).name("given").post();
        assertThat(failures.awaitOnly()).isEqualTo(new Failures.Failure("given", failure));
    }

    @Test
    void aPostWithNoNameIsReportedUnderItsOwnText() {
        group.post(named("own text", throwing(new IOException())));
        assertThat(failures.awaitOnly().task()).isEqualTo("own text");
    }

    @Test
    void idsAreNeverZeroOrReusedWhileManyThreadsPostToManyGroups() throws Exception {
        List<Caller<List<Long>>> posters = Stream.of(group, group, child("a"), child("b"))
                .map(target -> Caller.start(() -> postOfEveryKind(target)))
                .toList();
        Set<Long> ids = new HashSet<>();
        for (Caller<List<Long>> poster : posters) {
            for (long id : poster.result()) {
                assertThat(id != 0 && ids.add(id)).as("id %d is fresh", id).isTrue();
            }
        }
    }

    @Test
    void anIdIsKnownToItsGroupAndThoseAboveIt() {
        Group sibling = child("sibling");
        long own = group.postAfter(ofHours(1), NOTHING);
        long childs = child("child").postAfter(ofHours(1), NOTHING);

        assertThat(sibling.cancel(own)).isEqualTo(FINISHED);
        assertThat(sibling.cancel(childs)).isEqualTo(FINISHED);
        assertThat(group.cancel(own)).isEqualTo(CANCELLED);
        assertThat(group.cancel(childs)).isEqualTo(CANCELLED);
    }

    @Test
    void aPostThatAFullGroupRefusesLeavesNothingBehind() throws Exception {
        Gate gate = saturate();
        group.setCapacity(1);
        long accepted = group.post(NOTHING);
        var runs = new AtomicInteger();
        assertThatThrownBy(() -> group.post(runs::incrementAndGet)).isInstanceOf(RejectedExecutionException.class);

        assertNoIdIsKnownAfter(accepted);
        gate.open();
        finish(group);
        assertThat(runs).hasValue(0);
        assertThat(group.snapshot().accepted()).isEqualTo(subject.parallelism() + 1);
    }

    @Test
    void postsThatAShutDownGroupRefusesLeaveNothingBehind() {
        long accepted = group.postAfter(ofHours(1), NOTHING);
        group.shutdown();
        List<Consumer<Runnable>> posts = List.of(
                group::post, task -> group.postAfter(ofHours(1), task), task -> group.postEvery(ofHours(1), task));
        for (Consumer<Runnable> post : posts) {
            awaitCollected(give(task ->
                    assertThatThrownBy(() -> post.accept(task)).isInstanceOf(RejectedExecutionException.class)));
        }
        assertNoIdIsKnownAfter(accepted);
    }

    @Test
    void aPostIsForgottenOnceItHasRunOrIsCancelled() {
        List.of(
                        give(group::post),
                        give(task -> group.cancel(group.postAfter(ofHours(1), task))),
                        give(task -> group.cancel(group.postEvery(ofHours(1), task))))
                .forEach(Eventually::awaitCollected);
    }

    private Group child(String name) {
        return group.group(name).build();
    }

    /** Most of the posts end while others are being made, so an id that was free for reuse would show. */
    private static List<Long> postOfEveryKind(Group target) {
        List<Long> ids = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            ids.add(target.post(NOTHING));
            ids.add(target.postAfter(ofHours(1), NOTHING));
            long series = target.postEvery(ofHours(1), NOTHING);
            target.cancel(series);
            ids.add(series);
        }
        return ids;
    }

    private void assertNoIdIsKnownAfter(long id) {
        assertThat(LongStream.rangeClosed(id + 1, id + 10).mapToObj(group::cancel))
                .containsOnly(FINISHED);
    }

    private static Reference<Runnable> give(Consumer<Runnable> taker) {
        Runnable task = named("watched", NOTHING);
        taker.accept(task);
        return new WeakReference<>(task);
    }
}
