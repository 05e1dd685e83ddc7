package dev.millpond.waits;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.waits.Wakeup.Cause;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** A watch's callback that keeps what it is told. */
final class Wakeups implements Consumer<Wakeup> {
    private static final long HANG_GUARD_SECONDS = 20;

    private final BlockingQueue<Wakeup> unread = new LinkedBlockingQueue<>();

    @Override
    public void accept(Wakeup wakeup) {
        unread.add(wakeup);
    }

    /** Waits for the next callback, which must have the given cause. */
    Wakeup expect(Cause cause) throws InterruptedException {
        Wakeup next = unread.poll(HANG_GUARD_SECONDS, SECONDS);
        assertThat(next).as("a callback that is %s", cause).isNotNull();
        assertThat(next.cause()).isEqualTo(cause);
        return next;
    }

    /** The causes of the callbacks that have run, without those that {@link #expect} has returned. */
    List<Cause> causes() {
        return unread.stream().map(Wakeup::cause).toList();
    }
}
