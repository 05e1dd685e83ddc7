package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.named;
import static dev.millpond.support.Tasks.throwing;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class ContextTest extends GroupContract {
    private final UserContext context = new UserContext();
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    private final Runnable look = named("look", () -> seen.add(context.user.get()));

    @Override
    PoolBuilder configure(PoolBuilder pool) {
        return super.configure(pool).context(context);
    }

    @Test
    void everyKindOfCallbackRunsInTheContextOfItsSubmission() throws Exception {
        Callable<Object> call = Executors.callable(look);
        List<Step> submissions = List.of(
                () -> group.execute(look),
                () -> group.submit(look),
                () -> group.submit(look, "result"),
                () -> group.submit(call),
                () -> group.schedule(look, 1, SECONDS),
                () -> group.schedule(call, 1, SECONDS),
                () -> group.scheduleAtFixedRate(look, 1, 1, SECONDS),
                () -> group.scheduleWithFixedDelay(look, 1, 1, SECONDS),
                () -> group.invokeAll(List.of(call)),
                () -> group.invokeAny(List.of(call)),
                () -> group.offer(look),
                () -> group.offer(look, ofHours(1)),
                () -> group.put(look),
                () -> group.post(look),
                () -> group.postAfter(ofSeconds(1), look),
                () -> group.postEvery(ofSeconds(1), look),
                () -> group.task(look).maxRunTime(ofHours(1)).submit(),
                () -> group.asyncTask(() -> CompletableFuture.completedFuture(call.call()))
                        .submit(),
                () -> group.group("child").build().execute(look));
        List<String> users = new ArrayList<>();
        for (Step submission : submissions) {
            users.add("user " + users.size());
            context.user.set(users.get(users.size() - 1));
            submission.run();
        }
        context.user.set("whoever came later");
        clock.advance(ofSeconds(1));

        eventually(() -> assertThat(seen).containsExactlyInAnyOrderElementsOf(users));
        assertScopesInTheEnd(users.size());
    }

    @Test
    void aSeriesEntersAndLeavesItsContextOnEveryRun() throws Exception {
        context.user.set("owner");
        group.scheduleAtFixedRate(look, 1, 1, SECONDS);
        for (int run = 1; run <= 3; run++) {
            clock.advance(ofSeconds(1));
            assertThat(seen.take()).isEqualTo("owner");
            int runs = run;
            eventually(() -> assertThat(context.left).hasValue(runs));
        }
        assertScopesInTheEnd(3);
    }

    @Test
    void theContextIsLeftAfterAThrowAndTheFailureKeepsItsTasksName() throws Exception {
        group.execute(named("failing", throwing(new IOException())));
        group.submit(throwing(new StackOverflowError()));
        assertScopesInTheEnd(2);
        assertThat(failures.awaitOnly().task()).isEqualTo("failing");
    }

    @Test
    void aTaskThatNeverStartsEntersNoContextAndIsHandedBackAsItWasGiven() throws Exception {
        saturate();
        group.submit(look).cancel(false);
        group.execute(look);

        assertThat(group.shutdownNow()).containsExactly(look);
        assertScopesInTheEnd(subject.parallelism());
    }

    @Test
    void aChildsOwnHookReplacesItsParents() throws Exception {
        var own = new UserContext();
        Group child = group.group("child").context(own).build();
        context.user.set("parent's");
        own.user.set("child's");
        Callable<List<String>> both = () -> List.of(context.user.get(), own.user.get());

        assertThat(child.submit(both).get()).containsExactly("nobody", "child's");
        assertThat(group.submit(both).get()).containsExactly("parent's", "nobody");
    }

    @Test
    void aFailureToCaptureGoesToTheSubmitter() {
        var failure = new IllegalStateException();
        Group child = group.group("child")
                .context(() -> {
                    throw failure;
                })
                .build();

        assertThatThrownBy(() -> child.execute(look)).isSameAs(failure);
        assertThatThrownBy(() -> child.post(look)).isSameAs(failure);
        assertThat(child.snapshot().accepted()).isZero();
    }

    @Test
    void aFailureToEnterFailsTheTaskWithoutStartingIt() {
        var failure = new IllegalStateException();
        Group child = group.group("child")
                .context(() -> () -> {
                    throw failure;
                })
                .build();

        assertThatThrownBy(child.submit(look)::get).cause().isSameAs(failure);
        child.execute(look);
        assertThat(failures.awaitOnly().cause()).isSameAs(failure);
        assertThat(seen).isEmpty();
    }

    private void assertScopesInTheEnd(int count) throws InterruptedException {
        finish(group);
        assertThat(context.entered).hasValue(count);
        assertThat(context.left).hasValue(count);
    }
}
