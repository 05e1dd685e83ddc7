package dev.millpond.bench.workload;

import dev.millpond.Pool;
import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.contender.EchoServer;
import dev.millpond.bench.contender.IdleTimeouts;
import dev.millpond.bench.contender.Waits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Work items, alarms, waits and I/O. Each method returns only when all that it set off has finished. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-ups.
public class ObjectBenchmarks {
    private static final long SEED = 1;
    private static final int ORDERS = 8;
    private static final int MESSAGE_BYTES = 64;

    @Param("MILLPOND")
    public Contender contender;

    @Param("1000")
    public int batch;

    /** Whether connections and waits are picked at random, or else oldest first. */
    @Param("false")
    public boolean random;

    @State(Scope.Benchmark)
    public static class Item {
        private final Tally finished = new Tally();
        private final dev.millpond.Work work = Pool.create().work(finished::increment);
    }

    @State(Scope.Benchmark)
    public static class Connections {
        @Param("1000")
        public int armed;

        private IdleTimeouts timeouts;
        private int[] traffic;

        @Setup
        public void start(ObjectBenchmarks shared) {
            timeouts = IdleTimeouts.start(shared.contender, armed);
            traffic = (shared.random
                            ? new Random(SEED).ints(shared.batch, 0, armed)
                            : IntStream.range(0, shared.batch).map(i -> i % armed))
                    .toArray();
        }
    }

    @State(Scope.Benchmark)
    public static class Waiting {
        private final Tally signalled = new Tally();
        private final List<Runnable[]> orders = new ArrayList<>();
        private int round;

        @Setup
        public void start(ObjectBenchmarks shared) {
            Runnable[] signals = Waits.start(shared.contender, shared.batch, signalled::increment);
            orders.add(signals);
            // One shuffled order would be the order of arming from its second round on.
            for (int seed = 1; shared.random && seed < ORDERS; seed++) {
                orders.add(signals.clone());
                Collections.shuffle(Arrays.asList(orders.get(seed)), new Random(seed));
            }
        }
    }

    @State(Scope.Benchmark)
    public static class Clients {
        @Param("true")
        public boolean withObjects;

        private final List<SocketChannel> channels = new ArrayList<>();
        private final ByteBuffer message = ByteBuffer.allocateDirect(MESSAGE_BYTES);
        private long round;

        @Setup
        public void connect(ObjectBenchmarks shared) throws IOException, InterruptedException, ExecutionException {
            var server = new EchoServer(shared.contender, withObjects);
            for (int i = 0; i < shared.batch; i++) {
                channels.add(server.connect());
            }
        }
    }

    @Benchmark
    public void workItem(Item item) {
        for (int left = batch; left > 0; left--) {
            item.work.submit();
        }
        item.finished.awaitMore(batch);
    }

    @Benchmark
    public void rearm(Connections connections) throws InterruptedException {
        IdleTimeouts timeouts = connections.timeouts;
        for (int connection : connections.traffic) {
            timeouts.restart(connection);
        }
        timeouts.settle();
    }

    @Benchmark
    public void signal(Waiting waiting) {
        for (Runnable signal : waiting.orders.get(waiting.round++ % waiting.orders.size())) {
            signal.run();
        }
        waiting.signalled.awaitMore(batch);
    }

    @Benchmark
    public void echo(Clients clients) throws IOException {
        ByteBuffer message = clients.message;
        long round = ++clients.round;
        for (SocketChannel channel : clients.channels) {
            channel.write(message.clear().putLong(0, round));
        }
        for (SocketChannel channel : clients.channels) {
            message.clear().putLong(0, 0);
            while (message.hasRemaining() && channel.read(message) >= 0) {}
            if (message.hasRemaining() || message.getLong(0) != round) {
                throw new IOException("An echo differs from what was sent");
            }
        }
    }
}
