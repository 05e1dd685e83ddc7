package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a group takes from those above it, and what it counts against. */
class GroupInheritanceTest extends Fixture {
    private final Pool pool = pool(4, 4);

    @Test
    void aGroupWithNoSettingsHasOnlyItsName() {
        assertThat(rulesOf(pool.group("plain").build()))
                .containsExactly("plain", Priority.NORMAL, Group.UNLIMITED, Group.UNLIMITED);
    }

    @Test
    void aGroupTakesItsAncestorsRulesButNotTheirNames() {
        Group parent =
                pool.group("parent").priority(Priority.LOW).limit(3).capacity(7).build();
        assertThat(rulesOf(parent)).containsExactly("parent", Priority.LOW, 3, 7);
        assertThat(rulesOf(grandchildOf(parent))).containsExactly("grandchild", Priority.LOW, 3, 7);
    }

    @Test
    void aChildMayChooseItsPriorityAndTightenALimitButNotLoosenOne() {
        Group parent =
                pool.group("parent").priority(Priority.LOW).limit(3).capacity(7).build();
        assertThat(rulesOf(parent.group("a")
                        .priority(Priority.HIGH)
                        .limit(2)
                        .capacity(9)
                        .build()))
                .containsExactly("a", Priority.HIGH, 2, 7);
        assertThat(rulesOf(parent.group("b").limit(4).capacity(5).build())).containsExactly("b", Priority.LOW, 3, 5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void childrenShareTheirParentsLimit(boolean parentIsThePool) throws Exception {
        Group parent = parentIsThePool
                ? build(Pool.builder().threads(4, 4).limit(2))
                : pool.group("parent").limit(2).build();
        Gate first = occupy(grandchildOf(parent), 1);
        occupy(parent.group("second").limit(5).build(), 1);
        List<Job<?>> held =
                List.of(parent.submit(NOTHING), parent.group("third").build().submit(NOTHING));

        assertThatThrownBy(() -> held.get(0).get(20, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        assertThat(held).noneMatch(Job::isDone);
        first.open();
        for (Job<?> job : held) {
            job.get();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void childrenShareTheirParentsCapacity(boolean parentIsThePool) {
        Group parent = parentIsThePool
                ? build(Pool.builder().limit(1).capacity(2))
                : pool.group("parent").limit(1).capacity(2).build();
        Group roomy = parent.group("roomy").capacity(100).build();
        occupy(parent, 1);
        Job<?> queued = grandchildOf(parent).submit(NOTHING);
        roomy.execute(NOTHING);

        assertThat(parent.offer(NOTHING)).isFalse();
        assertThatThrownBy(() -> roomy.execute(NOTHING))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining(parent.name());
        queued.cancel(false);
        assertThat(roomy.offer(NOTHING)).isTrue();
    }

    @Test
    void aFailureGoesToTheNearestHandler() {
        var pools = new Failures();
        var parents = new Failures();
        Pool handled = build(Pool.builder().errorHandler(pools));
        Group parent = handled.group("parent").errorHandler(parents).build();

        grandchildOf(handled).execute(named("far", throwing(new IOException())));
        grandchildOf(parent).execute(named("near", throwing(new IOException())));
        assertThat(pools.awaitOnly().task()).isEqualTo("far");
        assertThat(parents.awaitOnly().task()).isEqualTo("near");
    }

    @Test
    void reportingTheFailuresOfJobsIsInheritedAndCanBeTurnedOff() throws Exception {
        var failures = new Failures();
        Group parent = pool.group("parent")
                .errorHandler(failures)
                .reportJobFailures(true)
                .build();
        parent.group("quiet").reportJobFailures(false).build().submit(named("quiet", throwing(new IOException())));
        grandchildOf(parent).submit(named("loud", throwing(new IOException())));

        finish(pool);
        assertThat(failures.awaitOnly().task()).isEqualTo("loud");
    }

    @Test
    void aLimitOnWaitingIsInherited() {
        Group parent = pool.group("parent").maxQueueWait(Duration.ofMillis(1)).build();
        parent.pause();
        assertThatThrownBy(grandchildOf(parent).submit(NOTHING)::get).hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void aLimitOnRunningIsInherited() {
        Group parent = pool.group("parent").maxRunTime(Duration.ofMillis(1)).build();
        assertThatThrownBy(grandchildOf(parent).submit(gate()::hold)::get).hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void aContextHookIsInherited() throws Exception {
        var inside = new AtomicBoolean();
        Group parent = pool.group("parent")
                .context(() -> () -> {
                    inside.set(true);
                    return () -> inside.set(false);
                })
                .build();
        assertThat(grandchildOf(parent).submit(inside::get).get()).isTrue();
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void virtualThreadsAreInherited() throws Exception {
        Group parent = pool.group("parent").virtualThreads(true).build();
        assertThat(grandchildOf(parent).submit(Thread::currentThread).get().toString())
                .startsWith("VirtualThread");
    }

    @Test
    void aChildOfAPinnedLoopRunsOnAWorkerButNeverBesideTheLoop() throws Exception {
        Group pinned = pool.group("pinned").pinned("device").build();
        assertThat(pinned.submit(Thread::currentThread).get().getName()).isEqualTo("device");
        Gate gate = occupy(pinned, 1);
        Job<Thread> childs = pinned.group("child").build().submit(Thread::currentThread);
        assertThatThrownBy(() -> childs.get(20, MILLISECONDS)).isInstanceOf(TimeoutException.class);

        gate.open();
        assertThat(childs.get()).isIn(Threads.workersOf(pool));
    }

    private static Group grandchildOf(Group group) {
        return group.group("child").build().group("grandchild").build();
    }

    private static List<Object> rulesOf(Group group) {
        return List.of(group.name(), group.priority(), group.limit(), group.capacity());
    }
}
