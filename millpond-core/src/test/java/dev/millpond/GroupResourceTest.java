package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** When, where and how often a group closes the resource that it holds. */
class GroupResourceTest extends Fixture {
    private final Failures failures = new Failures();
    private final Pool pool = build(Pool.builder().threads(2, 2).errorHandler(failures));
    private final List<String> events = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource
    void howeverTheGroupEndsItIsClosedOnceBeforeTermination(GroupEnding ending) throws Exception {
        Group group = holding(pool, "resource").build();
        group.submit(NOTHING).get();
        group.drain();
        assertThat(events).as("while the group is only idle").isEmpty();

        ending.apply(group);
        awaitTermination(group);
        assertThat(events).containsExactly("resource");

        ending.apply(group);
        pool.close();
        assertThat(events).containsExactly("resource");
    }

    @Test
    void itOutlastsACallbackThatOutlastsTheGrace() throws Exception {
        Group group = holding(pool, "resource").build();
        Gate gate = gate();
        group.group("child").build().execute(() -> {
            gate.holdThroughInterrupts();
            events.add("callback");
        });
        gate.awaitArrivals(1);

        assertThat(group.close(Duration.ofMillis(5)).running()).hasSize(1);
        gate.open();
        awaitTermination(group);
        assertThat(events).containsExactly("callback", "resource");
    }

    @Test
    void itOutlastsTheStageOfAnAsynchronousTask() throws Exception {
        Group group = holding(pool, "resource").build();
        var stage = new CompletableFuture<String>();
        group.asyncTask(() -> stage).submit();
        group.shutdown();
        group.awaitTermination(20, MILLISECONDS);

        events.add("stage");
        stage.complete("done");
        awaitTermination(group);
        assertThat(events).containsExactly("stage", "resource");
    }

    @Test
    void theGroupHasNotTerminatedWhileItIsBeingClosed() throws Exception {
        Gate gate = gate();
        Group group = pool.group("plug-in").resource(gate::hold).build();
        pool.shutdown();
        gate.awaitArrivals(1);
        assertThat(List.of(group, pool)).noneMatch(Group::isTerminated);

        gate.open();
        awaitTermination(pool);
        assertThat(group.isTerminated()).isTrue();
    }

    @Test
    void aChildDoesNotInheritIt() {
        Group group = holding(pool, "resource").build();
        group.group("child").build().close();
        assertThat(events).isEmpty();
    }

    @Test
    void childrensAreClosedFirst() {
        Group parent = holding(pool, "parent").build();
        Group child = holding(parent.group("between").build(), "child").build();
        holding(child, "grandchild").pinned("device").build();

        pool.close();
        assertThat(events).containsExactly("grandchild", "child", "parent");
    }

    @Test
    void aPinnedLoopClosesItOnItsThreadAndAnyOtherGroupOnOneOfThePools() throws Exception {
        Group pinned =
                pool.group("pinned").pinned("device").resource(this::noteThread).build();
        pinned.close();
        pool.group("plain").resource(this::noteThread).build().close();

        assertThat(events).hasSize(2).startsWith("device");
        assertThat(events.get(1)).startsWith(pool.name() + "-");
    }

    @Test
    void itIsClosedEvenWhileEveryWorkerIsBlocked() {
        occupy(pool, 2);
        holding(pool, "resource").build().close();
        assertThat(events).containsExactly("resource");
    }

    @Test
    void aFailureToCloseItIsReportedAndTheGroupsStillTerminate() {
        var failure = new IOException("stuck");
        Group parent = holding(pool, "parent").build();
        parent.group("child").resource(throwing(failure)::run).build();

        parent.close();
        assertThat(failures.awaitOnly().cause()).isSameAs(failure);
        assertThat(events).containsExactly("parent");
    }

    private GroupBuilder holding(Group parent, String name) {
        return parent.group(name).resource(() -> events.add(name));
    }

    private void noteThread() {
        events.add(Thread.currentThread().getName());
    }
}
