package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class PutFromCallbackTest extends GroupContract {

    @Test
    void aCallbackMayPutWhileThereIsRoomAndIsRefusedWhenItWouldWait() throws Exception {
        Group child = group.group("child").build();
        Job<?> callback = group.submit(() -> {
            leaveOnePlace();
            group.put(NOTHING);

            assertRefused(() -> group.put(NOTHING));
            assertRefused(group.task(NOTHING)::put);
            assertRefused(() -> child.put(NOTHING));
            assertThat(group.offer(NOTHING, ofMillis(1))).isFalse();
            return null;
        });
        callback.get();
    }

    @Test
    void aCallbackOfAChildIsRefusedByTheFullParent() throws Exception {
        Job<?> callback = group.group("child").build().submit(() -> {
            leaveOnePlace();
            group.put(NOTHING);
            assertRefused(() -> group.put(NOTHING));
            return null;
        });
        callback.get();
    }

    @Test
    void aCallbackMayWaitForRoomInAnotherGroup() throws Exception {
        Group other = pool(1, 1).group("other").capacity(1).build();
        other.pause();
        other.execute(NOTHING);
        var producer = new CompletableFuture<Thread>();
        Job<Job<String>> callback = group.submit(() -> {
            producer.complete(Thread.currentThread());
            return other.task(() -> "result").put();
        });
        Threads.awaitParked(producer.get());

        other.resume();
        assertThat(callback.get().get()).isEqualTo("result");
    }

    @Test
    void aLoopsTaskIsRefusedByItsOwnFullChild() throws Exception {
        group.setLimit(1);
        Group child = group.group("child").capacity(1).build();
        Job<Throwable> callback = group.submit(() -> {
            child.put(NOTHING);
            return catchThrowable(() -> child.put(NOTHING));
        });
        assertThat(callback.get(30, SECONDS)).isInstanceOf(RejectedExecutionException.class);
    }

    private void leaveOnePlace() {
        group.pause();
        group.setCapacity(1);
    }

    private void assertRefused(ThrowingCallable put) {
        assertThatThrownBy(put).isInstanceOf(RejectedExecutionException.class).hasMessageContaining(group.name());
    }
}
