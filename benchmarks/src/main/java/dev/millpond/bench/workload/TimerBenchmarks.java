package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.contender.Timers;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** An operation cancels a thread's oldest time-out and arms a new one. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class TimerBenchmarks {
    @Param("MILLPOND")
    public Contender contender;

    @Param("1000")
    public int batch;

    @Param("1000")
    public int armed;

    /** Time-outs that stay armed throughout. */
    @Param("0")
    public int idle;

    private Timers timers;

    /** Each thread has its own time-outs, on the one shared timer. */
    @State(Scope.Thread)
    public static class Client {
        private Timeouts timeouts;

        @Setup
        public void arm(TimerBenchmarks shared) throws InterruptedException {
            timeouts = new Timeouts(shared.timers, shared.armed);
            timeouts.armAll();
        }
    }

    @Setup
    public void start() throws InterruptedException {
        timers = contender.startTimers();
        new Timeouts(timers, idle).armAll();
    }

    @Benchmark
    public void armAndCancel(Client client) throws InterruptedException {
        client.timeouts.replaceOldest(batch);
    }
}
