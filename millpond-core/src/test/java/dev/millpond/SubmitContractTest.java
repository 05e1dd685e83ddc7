package dev.millpond;

import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SubmitContractTest extends ExecutorContract {

    @Test
    void executeRunsTheTaskOnAnotherThread() throws Exception {
        var ranOn = new CompletableFuture<Thread>();
        executor.execute(() -> ranOn.complete(Thread.currentThread()));
        assertThat(ranOn.get()).isNotSameAs(Thread.currentThread());
    }

    @Test
    void aTaskGivenTwiceRunsTwice() throws Exception {
        var runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        executor.execute(task);
        executor.execute(task);
        finish(executor);
        assertThat(runs).hasValue(2);
    }

    @Test
    void eachFormOfSubmitGivesItsResult() throws Exception {
        var runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        assertThat(executor.submit(task).get()).isNull();
        assertThat(executor.submit(task, "given").get()).isEqualTo("given");
        assertThat(executor.submit(task, (String) null).get()).isNull();
        assertThat(executor.submit(() -> "computed").get()).isEqualTo("computed");
        assertThat(runs).hasValue(3);
    }

    @Test
    void aTaskThatIsBothRunnableAndCallableIsUsedAsItWasGiven() throws Exception {
        List<String> calls = new CopyOnWriteArrayList<>();
        class Both implements Runnable, Callable<String> {
            @Override
            public void run() {
                calls.add("run");
            }

            @Override
            public String call() {
                calls.add("call");
                return "called";
            }
        }
        assertThat(executor.submit((Runnable) new Both()).get()).isNull();
        assertThat(executor.submit((Callable<String>) new Both()).get()).isEqualTo("called");
        assertThat(executor.schedule((Runnable) new Both(), 1, MILLISECONDS).get())
                .isNull();
        assertThat(executor.schedule((Callable<String>) new Both(), 1, MILLISECONDS)
                        .get())
                .isEqualTo("called");
        assertThat(calls).containsExactly("run", "call", "run", "call");
    }

    @Test
    void aThrowableThatIsReturnedIsAResult() throws Exception {
        var returned = new CancellationException();
        assertThat(executor.submit(() -> returned).get()).isSameAs(returned);
    }

    @Test
    void whateverATaskThrowsIsTheCauseInItsFuture() {
        for (Throwable failure : List.of(
                new IOException(),
                new IllegalStateException(),
                new StackOverflowError(),
                new CancellationException(),
                new InterruptedException())) {
            Future<?> future = executor.submit(throwing(failure));
            assertThatExceptionOfType(ExecutionException.class)
                    .isThrownBy(future::get)
                    .havingCause()
                    .isSameAs(failure);
            assertThat(future).isDone().isNotCancelled();
        }
    }

    @Test
    void writesAreVisibleFromSubmitterToTaskAndBack() throws Exception {
        int[] plain = new int[1];
        for (int i = 0; i < 1_000; i++) {
            plain[0]++;
            executor.submit(() -> plain[0]++).get();
        }
        assertThat(plain[0]).isEqualTo(2_000);
    }

    @Test
    void aTaskCanSubmitAnother() throws Exception {
        assertThat(executor.submit(() -> executor.submit(() -> "inner")).get().get())
                .isEqualTo("inner");
    }

    @Test
    void everyWaiterGetsTheResult() throws Exception {
        Gate gate = gate();
        Future<String> future = executor.submit(gate::hold, "result");
        List<Caller<String>> waiters = List.of(
                Caller.blockedIn(future::get),
                Caller.blockedIn(() -> future.get(1, HOURS)),
                Caller.blockedIn(() -> future.get(Long.MAX_VALUE, DAYS)));
        assertThat(future).isNotDone();

        gate.open();
        for (Caller<String> waiter : waiters) {
            assertThat(waiter.result()).isEqualTo("result");
        }
        assertThat(future.get(0, SECONDS)).isEqualTo("result");
    }

    @Test
    void aTimedGetWaitsItsWholeTimeAndLeavesTheTaskAlone() throws Exception {
        Gate gate = gate();
        Future<String> future = executor.submit(gate::hold, "result");
        for (long nanos : new long[] {Long.MIN_VALUE, -1, 0, 1, 10_000_000}) {
            long start = System.nanoTime();
            assertThatThrownBy(() -> future.get(nanos, NANOSECONDS)).isInstanceOf(TimeoutException.class);
            assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(nanos);
        }
        gate.open();
        assertThat(future.get()).isEqualTo("result");
    }

    @Test
    void anInterruptEndsOneWaitAndNothingElse() throws Exception {
        Gate gate = gate();
        Future<String> future = executor.submit(gate::hold, "result");
        Caller<String> untimed = Caller.blockedIn(future::get);
        Caller<String> bystander = Caller.blockedIn(future::get);
        Caller<String> timed = Caller.blockedIn(() -> future.get(1, HOURS));

        untimed.interrupt();
        timed.interrupt();
        assertThat(untimed.failure()).isInstanceOf(InterruptedException.class);
        assertThat(timed.failure()).isInstanceOf(InterruptedException.class);
        gate.open();
        assertThat(bystander.result()).isEqualTo("result");
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void anEarlierInterruptIsThrownAndClearedByAGetThatMustWait() {
        Future<?> future = executor.submit(gate()::hold);
        Thread.currentThread().interrupt();
        assertThatThrownBy(future::get).isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void aFinishedFutureGivesItsResultToAnInterruptedThread() throws Exception {
        Future<String> future = executor.submit(() -> "result");
        future.get();
        Thread.currentThread().interrupt();
        assertThat(future.get()).isEqualTo("result");
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void anInterruptedThreadCanSubmitAndStaysInterrupted() throws Exception {
        Thread.currentThread().interrupt();
        Future<String> plain = executor.submit(() -> "plain");
        Future<String> delayed = executor.schedule(() -> "delayed", 1, MILLISECONDS);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(List.of(plain.get(), delayed.get())).containsExactly("plain", "delayed");
    }

    @Test
    void aCompletionServiceYieldsTasksAsTheyFinish() throws Exception {
        CompletionService<Integer> service = new ExecutorCompletionService<>(executor);
        List<Gate> gates =
                Stream.generate(this::gate).limit(subject.parallelism()).toList();
        for (int i = 0; i < gates.size(); i++) {
            service.submit(gates.get(i)::hold, i);
        }
        assertThat(service.poll()).isNull();
        for (int i = gates.size() - 1; i >= 0; i--) {
            gates.get(i).open();
            assertThat(service.take().get()).isEqualTo(i);
        }
    }

    @Test
    void completableFuturesRunOnIt() throws Exception {
        assertThat(CompletableFuture.supplyAsync(() -> 20, executor)
                        .thenApplyAsync(n -> n + 1, executor)
                        .get())
                .isEqualTo(21);
    }
}
