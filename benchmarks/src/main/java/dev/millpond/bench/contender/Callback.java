package dev.millpond.bench.contender;

import io.netty.util.Timeout;
import io.netty.util.TimerTask;

/** A timer's task, in a form that both the executors and Netty take without a wrapper. */
public interface Callback extends Runnable, TimerTask {
    @Override
    default void run(Timeout timeout) {
        run();
    }
}
