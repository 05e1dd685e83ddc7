package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** Nothing gets into a group once its close has begun. */
class ClosedGroupTest extends ShapeFixture {

    @Test
    void aClosedGroupRefusesEveryKindOfMemberByName() throws Exception {
        group.close();
        assertRefusesEverything(group);
    }

    @Test
    void soDoesAChildThatWasIdleAtTheTime() throws Exception {
        Group grandchild = group.group("child").build().group("grandchild").build();
        group.close();

        assertThat(grandchild.isTerminated()).isTrue();
        assertRefusesEverything(grandchild);
    }

    @Test
    void aBuilderFromBeforeTheCloseIsRefusedToo() {
        GroupBuilder child = group.group("child");
        TaskBuilder<Void> task = group.task(NOTHING);
        group.close();

        assertThatThrownBy(child::build).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(task::submit).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aCallbackCanAddNothingDuringACloseWhichStillEnds() throws Exception {
        Gate gate = gate();
        Group idleChild = group.group("child").build();
        Job<?> member = group.submit(() -> {
            gate.hold();
            assertRefusesEverything(group);
            assertRefusesEverything(idleChild);
            return null;
        });
        gate.awaitArrivals(1);
        Caller<CloseReport> closer = closingIn(() -> group.close(AMPLE));

        gate.open();
        member.get();
        assertThat(closer.result().isClean()).isTrue();
        assertThat(runs).hasValue(0);
    }

    @Test
    void aChildCanBeClosedAndReplacedAndClosingItAgainHarmsNothing() throws Exception {
        Group former = group.group("session").build();
        former.schedule(NOTHING, 12, HOURS);
        assertThat(former.close(AMPLE).discarded()).hasSize(1);

        Group successor = group.group("session").build();
        Job<?> distant = successor.schedule(NOTHING, 12, HOURS);
        former.close();
        assertThat(former.close(AMPLE).isClean()).isTrue();
        assertThat(former.discardAndClose().isClean()).isTrue();
        assertThat(former.shutdownNow()).isEmpty();

        assertThat(successor.submit(() -> "served").get()).isEqualTo("served");
        assertThat(distant.isDone()).isFalse();
    }

    private void assertRefusesEverything(Group closed) throws InterruptedException {
        Runnable task = counted("late");
        List<Step> attempts = List.of(
                () -> closed.execute(task),
                () -> closed.submit(task),
                () -> closed.schedule(task, 1, MILLISECONDS),
                () -> closed.scheduleAtFixedRate(task, 0, 1, MILLISECONDS),
                () -> closed.invokeAll(List.of(runs::incrementAndGet)),
                () -> closed.put(task),
                () -> closed.post(task),
                () -> closed.postAfter(BRIEF, task),
                () -> closed.postEvery(BRIEF, task),
                () -> closed.asyncTask(() -> CompletableFuture.runAsync(task)).submit(),
                () -> closed.group("late").build());
        for (Step attempt : attempts) {
            assertThatThrownBy(attempt::run, "attempt %d", attempts.indexOf(attempt))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining(closed.name());
        }
        assertThat(closed.offer(task)).isFalse();
        assertThat(closed.offer(task, AMPLE)).isFalse();
    }
}
