package dev.millpond.io;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Source;
import dev.millpond.internal.lock.Mutex;
import dev.millpond.internal.worker.Discards;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannel;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An I/O object.
 *
 * <p><b>Invariant.</b> Under the group's lock an operation is announced while the object is open, and ends once, by queueing its
 * callback or by being withdrawn. It stops being in flight only after its callback is pending, so no drain slips between the two.
 */
abstract sealed class IoSource<C extends AsynchronousChannel, A extends @Nullable Object> extends Source
        implements Io<A> {
    static final class OfSocket<A extends @Nullable Object> extends IoSource<AsynchronousSocketChannel, A>
            implements SocketIo<A> {
        private final BiConsumer<SocketIo<A>, Completion<A>> callback;
        private final Outbox outbox;

        OfSocket(Home home, AsynchronousSocketChannel channel, BiConsumer<SocketIo<A>, Completion<A>> callback) {
            super(home, channel, callback);
            this.callback = callback;
            this.outbox = new Outbox(channel, home.engine());
        }

        @Override
        public void write(ByteBuffer buffer, A attachment) {
            this.<Integer>start(attachment, operation -> outbox.write((Flight<Integer, ?>) operation, buffer));
        }

        @Override
        void deliver(Completion<A> completion) {
            callback.accept(this, completion);
        }
    }

    static final class OfServer<A extends @Nullable Object> extends IoSource<AsynchronousServerSocketChannel, A>
            implements ServerIo<A> {
        private final BiConsumer<ServerIo<A>, Completion<A>> callback;

        OfServer(Home home, AsynchronousServerSocketChannel channel, BiConsumer<ServerIo<A>, Completion<A>> callback) {
            super(home, channel, callback);
            this.callback = callback;
        }

        @Override
        void deliver(Completion<A> completion) {
            callback.accept(this, completion);
        }
    }

    static final class OfFile<A extends @Nullable Object> extends IoSource<AsynchronousFileChannel, A>
            implements FileIo<A> {
        private final BiConsumer<FileIo<A>, Completion<A>> callback;

        OfFile(Home home, AsynchronousFileChannel channel, BiConsumer<FileIo<A>, Completion<A>> callback) {
            super(home, channel, callback);
            this.callback = callback;
        }

        @Override
        void deliver(Completion<A> completion) {
            callback.accept(this, completion);
        }

        /** A file's operations end by themselves, and closing it under them would lose writes. */
        @Override
        boolean closesLast() {
            return true;
        }
    }

    private static final long PAUSE_AFTER_TROUBLE_NANOS = 10_000_000;

    private final C channel;
    private volatile boolean ownsChannel = true;

    /** How many discards there have been. An operation is cancelled if there is one before its callback starts. */
    volatile int discards;

    /** Whether an operation has been announced since the last of them. Guarded by the lock. */
    private boolean hasUncancelled;

    IoSource(Home home, C channel, Object callback) {
        super(home, callback);
        this.channel = Arguments.present("channel", channel);
    }

    abstract void deliver(Completion<A> completion);

    @Override
    protected final String kind() {
        return "I/O object";
    }

    public final C channel() {
        return channel;
    }

    boolean closesLast() {
        return false;
    }

    @Override
    public final void leaveChannelOpen() {
        ownsChannel = false;
        node.engine().kept.remove(this);
    }

    @Override
    public final <V extends @Nullable Object> Flight<V, A> announce(A attachment) {
        Flight<V, A> flight = new Flight<>(this, capture(), attachment);
        Mutex lock = lock();
        try {
            if (isClosed()) {
                throw refusal();
            }
            countInFlight(1);
            flight.discardsBefore = discards;
            hasUncancelled = true;
        } finally {
            lock.unlock();
        }
        return flight;
    }

    @Override
    public final <V extends @Nullable Object> void start(A attachment, Consumer<Operation<V>> starter) {
        Arguments.present("starter", starter);
        Flight<V, A> flight = announce(attachment);
        flight.starter = Thread.currentThread();
        try {
            starter.accept(flight);
        } catch (Throwable failure) {
            flight.withdraw();
            throw failure;
        } finally {
            flight.starter = null;
            if (flight.starterWasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Queues an operation's callback. Nobody would try again, so this waits out a full heap. */
    final void land(Flight<?, A> flight, @Nullable Object result, @Nullable Throwable failure) {
        while (true) {
            try {
                if (!tryToLand(flight, result, failure)) {
                    break;
                }
                return;
            } catch (OutOfMemoryError fullHeap) {
                LockSupport.parkNanos(this, PAUSE_AFTER_TROUBLE_NANOS);
            }
        }
        String outcome = failure == null ? "completed" : "failed";
        node.report(
                null,
                this,
                new IllegalStateException(
                        "An operation of the " + label() + " " + outcome
                                + " with no announcement left for it: it was withdrawn, or had completed before",
                        failure));
    }

    private boolean tryToLand(Flight<?, A> flight, @Nullable Object result, @Nullable Throwable failure) {
        boolean placed;
        Mutex lock = lock();
        try {
            if (flight.hasEnded) {
                return false;
            }
            placed = enqueue(flight, 1);
            flight.hasEnded = true;
            flight.result = result;
            flight.failure = failure;
            flight.closesChannel = isLastToEnd();
            countInFlight(-1);
        } finally {
            lock.unlock();
        }
        if (placed) {
            node.engine().callForTurnOrLog();
        }
        return true;
    }

    final boolean withdraw(Flight<?, A> flight) {
        boolean closes;
        Mutex lock = lock();
        try {
            if (flight.hasEnded) {
                return false;
            }
            flight.hasEnded = true;
            closes = isLastToEnd();
            countInFlight(closes ? 0 : -1);
            reviewWithGroup();
        } finally {
            lock.unlock();
        }
        if (closes) {
            closeChannelInFlight();
        }
        return true;
    }

    private boolean isLastToEnd() {
        return closesLast() && isClosed() && inFlight() == 1;
    }

    @Override
    protected final boolean mustBeClosed() {
        return true;
    }

    @Override
    protected final @Nullable Runnable shut(Discards discards) {
        if (closesLast() && inFlight() > 0 && hasUncancelled) {
            return null;
        }
        Runnable close = this::closeChannelInFlight;
        countInFlight(1);
        return close;
    }

    /** Closing counts as an operation, so that nobody sees a drain or the group end before it has. */
    private void closeChannelInFlight() {
        closeChannel();
        endInFlight();
    }

    @Override
    protected final boolean allowsDiscard() {
        return false;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the lock.
    protected final void cancelCalls(Discards batch) {
        discards++;
        hasUncancelled = false;
        if (closesLast() && isClosed()) {
            batch.later(this::closeChannel);
        }
    }

    final void closeChannel() {
        try {
            if (ownsChannel) {
                channel.close();
            }
        } catch (Throwable failure) {
            node.report(null, this, failure);
        }
    }
}
