package dev.millpond.waits;

import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.nio.channels.Pipe;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitArgumentsTest extends WatchFixture {
    @Test
    void aNullIsRefusedByName() {
        assertRefusesNull("group", () -> Watch.in(null, IGNORE));
        assertRefusesNull("callback", () -> Watch.in(group, null));
        assertRefusesNull("stage", () -> Waitable.of((CompletableFuture<?>) null));
        assertRefusesNull("process", () -> Waitable.of((Process) null));
        assertRefusesNull("service", () -> Waitable.of((WatchService) null));
        assertRefusesNull("channel", () -> Waitable.of(null, OP_READ));
        assertRefusesNull("patience", () -> alreadySet().await(null));
        assertRefusesNull("patience", () -> Permits.of(1, 1).tryAcquire(null));
        assertRefusesNull("patience", () -> watch.drain(null));
        assertRefusesNull("name", () -> watch.setName(null));

        assertThat(group.close(AMPLE).closed()).containsExactly(watch);
    }

    @Test
    void aRefusedArmingLeavesTheEarlierOne() throws Exception {
        Event earlier = neverSet();
        Pipe pipe = pipe();
        Waitable madeBlocking = readable(pipe);
        pipe.source().configureBlocking(true);
        watch.arm(earlier);

        assertRefusesNull("waitable", () -> watch.arm(null));
        assertRefusesNull("waitable", () -> watch.arm(null, AMPLE));
        assertRefusesNull("waitable", () -> watch.arm(null, Instant.MAX));
        assertRefusesNull("timeout", () -> watch.arm(alreadySet(), (Duration) null));
        assertRefusesNull("deadline", () -> watch.arm(alreadySet(), (Instant) null));
        assertRefuses("configureBlocking(false)", () -> watch.arm(madeBlocking));

        earlier.set();
        assertThat(wakeups.expect(SIGNALLED).waitable()).isSameAs(earlier);
    }

    @Test
    void countsOfPermitsMustBeInRange() {
        assertRefuses("maximum must be at least 1, but is 0", () -> Permits.of(0, 0));
        assertRefuses("initial must be from 0 to 2, but is -1", () -> Permits.of(-1, 2));
        assertRefuses("initial must be from 0 to 2, but is 3", () -> Permits.of(3, 2));

        Permits permits = Permits.of(1, 2);
        assertRefuses("permits must be at least 1, but is 0", () -> permits.release(0));
        assertRefuses("permits must be at least 1, but is -1", () -> permits.release(-1));
        assertThat(permits.available()).isOne();
    }

    @Test
    void aBlockingChannelIsRefused() throws Exception {
        Pipe pipe = pipe();

        assertRefuses("configureBlocking(false)", () -> Waitable.of(pipe.sink(), OP_WRITE));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1, 2, Integer.MIN_VALUE, OP_READ | OP_WRITE, OP_WRITE, OP_ACCEPT, OP_CONNECT})
    void theOperationMustBeOneThatTheChannelHas(int operation) throws Exception {
        Pipe pipe = pipe();

        assertRefuses("operation", () -> Waitable.of(pipe.source(), operation));
    }

    @Test
    void aBlankNameIsRefused() {
        assertRefuses("name must not be blank", () -> watch.setName(" "));
    }

    private static void assertRefusesNull(String name, ThrowingCallable call) {
        assertThatNullPointerException().isThrownBy(call).withMessage(name + " must not be null");
    }

    private static void assertRefuses(String reason, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(reason);
    }
}
