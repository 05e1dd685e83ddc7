package dev.millpond.bench.contender;

import dev.millpond.Alarm;
import dev.millpond.Pool;
import java.time.Duration;
import java.util.Arrays;

/** One time-out per connection, each of which starts again whenever its connection is used. */
public interface IdleTimeouts {
    long TIMEOUT_MILLIS = 30_000;

    void restart(int connection);

    /** Waits until background threads have dealt with all of that. */
    default void settle() throws InterruptedException {}

    static IdleTimeouts start(Contender contender, int connections) {
        return contender == Contender.MILLPOND ? onAlarms(connections) : onTimer(contender.startTimers(), connections);
    }

    private static IdleTimeouts onAlarms(int connections) {
        Pool pool = Pool.create();
        Duration timeout = Duration.ofMillis(TIMEOUT_MILLIS);
        var alarms = new Alarm[connections];
        for (int i = 0; i < connections; i++) {
            alarms[i] = pool.alarm(() -> {});
            alarms[i].arm(timeout);
        }
        return connection -> alarms[connection].arm(timeout);
    }

    private static IdleTimeouts onTimer(Timers timers, int connections) {
        var handles = new Object[connections];
        Arrays.setAll(handles, i -> timers.arm(() -> {}, TIMEOUT_MILLIS));
        return new IdleTimeouts() {
            @Override
            public void restart(int connection) {
                timers.cancel(handles[connection]);
                handles[connection] = timers.arm(() -> {}, TIMEOUT_MILLIS);
            }

            @Override
            public void settle() throws InterruptedException {
                timers.settle();
            }
        };
    }
}
