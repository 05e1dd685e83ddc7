package dev.millpond.bench.contender;

import org.apache.kafka.server.util.timer.SystemTimer;
import org.apache.kafka.server.util.timer.SystemTimerReaper;
import org.apache.kafka.server.util.timer.TimerTask;

/** Kafka's hierarchical wheel as the broker runs it: 1 ms ticks, 20 slots a level, and a reaper to turn it. */
final class KafkaTimers implements Timers {
    private final SystemTimerReaper timer = new SystemTimerReaper("kafka-reaper", new SystemTimer("kafka"));

    /** A Kafka task holds its delay and is its own handle, so its users too make one per timer. */
    @Override
    public Object arm(Callback callback, long delayMillis) {
        var task = new Task(callback, delayMillis);
        timer.add(task);
        return task;
    }

    @Override
    public void cancel(Object handle) {
        ((Task) handle).cancel();
    }

    @Override
    public void settle() {
        // The calling thread links and unlinks, so nothing is left over.
    }

    private static final class Task extends TimerTask {
        private final Callback callback;

        Task(Callback callback, long delayMillis) {
            super(delayMillis);
            this.callback = callback;
        }

        @Override
        public void run() {
            callback.run();
        }
    }
}
