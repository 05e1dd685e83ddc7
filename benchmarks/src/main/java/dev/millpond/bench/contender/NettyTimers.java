package dev.millpond.bench.contender;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.TimerTask;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Netty's wheel, which runs callbacks on its own thread. */
final class NettyTimers implements Timers {
    /** One turn outlasts the longest delay, so no tick has to walk past timers that are not due. */
    private static final int SLOTS = 1 << 16;

    private final HashedWheelTimer wheel = new HashedWheelTimer(1, TimeUnit.MILLISECONDS, SLOTS);

    NettyTimers() {
        wheel.start();
    }

    @Override
    public Object arm(Callback callback, long delayMillis) {
        return wheel.newTimeout(callback, delayMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void cancel(Object handle) {
        ((Timeout) handle).cancel();
    }

    /** Arms and cancels reach the wheel's thread through one queue each, so a marker goes through both. */
    @Override
    public void settle() throws InterruptedException {
        var seen = new CountDownLatch(2);
        var marker = new TimerTask() {
            @Override
            public void run(Timeout timeout) {
                seen.countDown();
            }

            @Override
            public void cancelled(Timeout timeout) {
                seen.countDown();
            }
        };
        wheel.newTimeout(marker, 1, TimeUnit.MINUTES).cancel();
        wheel.newTimeout(marker, 0, TimeUnit.MILLISECONDS);
        seen.await();
    }
}
