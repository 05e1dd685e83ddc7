package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What a cancelling close drops, waits for and hands back. */
class CancellingCloseTest extends ShapeFixture {

    @Test
    void itDiscardsAtOnceAndWaitsForWhatRunsWithoutInterruptingIt() throws Exception {
        Gate gate = saturate();
        List<Job<?>> jobs = List.of(group.submit(counted("pending")), group.schedule(counted("delayed"), 1, HOURS));
        Caller<CloseReport> closer = closingIn(group::discardAndClose);

        eventually(() -> assertThat(jobs).allMatch(Job::isCancelled));
        assertThat(group.awaitTermination(5, MILLISECONDS)).isFalse();
        assertThat(closer.isDone()).isFalse();

        gate.open();
        assertThat(closer.result().running()).isEmpty();
        assertThat(group.isTerminated()).isTrue();
        assertThat(gate.interrupts()).isZero();
        assertThat(runs).hasValue(0);
    }

    @Test
    void theReportListsEveryDiscardedTaskOnceAsItWasGiven() throws Exception {
        Gate gate = saturate();
        List<Object> given = new ArrayList<>();
        Function<String, Runnable> give = name -> {
            Runnable task = counted(name);
            given.add(task);
            return task;
        };
        Callable<Integer> callable = runs::incrementAndGet;
        Callable<CompletionStage<Integer>> asynchronous = () -> CompletableFuture.completedFuture(callable.call());
        given.addAll(List.of(callable, asynchronous));
        group.execute(give.apply("executed"));
        group.submit(give.apply("submitted"));
        group.submit(give.apply("with a result"), "result");
        group.submit(callable);
        group.asyncTask(asynchronous).submit();
        group.offer(give.apply("offered"));
        group.put(give.apply("put"));
        group.post(give.apply("posted"));
        group.task(give.apply("limited in time")).maxQueueWait(AMPLE).submit();
        group.schedule(give.apply("delayed"), 1, HOURS);
        group.scheduleAtFixedRate(give.apply("due series"), 0, 1, HOURS);
        group.scheduleWithFixedDelay(give.apply("armed series"), 1, 1, HOURS);
        group.group("child").limit(1).build().execute(give.apply("below"));
        group.submit(counted("cancelled before")).cancel(false);
        Job<?> last = group.submit(give.apply("last"));

        Caller<CloseReport> closer = closingIn(group::discardAndClose);
        eventually(() -> assertThat(last.isCancelled()).isTrue());
        eventually(() -> assertThat(group.snapshot().cancelled()).isEqualTo(given.size() + 1));
        gate.open();
        assertThat(tasksOf(closer.result().discarded())).containsExactlyInAnyOrderElementsOf(given);
        assertThat(group.discardAndClose().isClean()).as("a second report").isTrue();
        assertThat(runs).hasValue(0);
    }

    @Test
    void aDiscardedTaskIsDescribedWellEnoughToBeResubmitted() throws Exception {
        Group child = group.group("child").build();
        long id = child.task(counted("unused")).name("invoice").after(AMPLE).post();

        TaskInfo info = group.discardAndClose().discarded().get(0);
        assertThat(info.group()).isEqualTo(child.name());
        assertThat(info.name()).isEqualTo("invoice");
        assertThat(info.id()).hasValue(id);
        assertThat(info.stack()).isEmpty();
        pool(1, 1).submit((Runnable) info.task()).get();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aPausedGroupRunsNothingOnItsWayOut() {
        group.pause();
        for (int i = 0; i < 100; i++) {
            group.execute(counted("held"));
        }
        assertThat(group.discardAndClose().discarded()).hasSize(100);
        assertThat(runs).hasValue(0);
    }

    @Test
    void itReleasesTheCallersOfInvokeAllAndInvokeAny() throws Exception {
        saturate();
        List<Callable<String>> tasks = List.of(() -> "first", () -> "second");
        Caller<List<Future<String>>> all = Caller.blockedIn(() -> group.invokeAll(tasks));
        Caller<String> any = Caller.blockedIn(() -> group.invokeAny(tasks));
        awaitPending(4);

        closingIn(group::discardAndClose);
        assertThat(all.result()).hasSize(2).allMatch(Future::isCancelled);
        assertThat(any.failure()).isInstanceOf(ExecutionException.class);
    }
}
