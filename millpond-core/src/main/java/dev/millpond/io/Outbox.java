package dev.millpond.io;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.worker.Engine;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A socket's writes. The channel takes one at a time, so those that come meanwhile wait here, and then go out together.
 *
 * <p><b>Invariant.</b> Whoever sets {@code isWriting} owns the channel's writing side, and passes it from handler to handler until
 * nothing waits. So bytes go out, and writes end, in the order that they came.
 */
final class Outbox {
    private static final int MOST_AT_ONCE = 64;

    /** The channel copies every buffer of a batch to direct memory, and again after each short write. */
    private static final int MOST_BYTES_AT_ONCE = 256 * 1024;

    /** A write that waits takes the memory of this many small tasks, apart from its bytes. */
    private static final int BULK = 2;

    private record Write(Flight<Integer, ?> flight, ByteBuffer buffer, int length) {}

    private final AsynchronousSocketChannel channel;
    private final Engine engine;

    // Guarded by this.
    private boolean isWriting;
    private @Nullable Queue<Write> waiting;

    Outbox(AsynchronousSocketChannel channel, Engine engine) {
        this.channel = channel;
        this.engine = engine;
    }

    /** If this throws, the write has not begun. */
    void write(Flight<Integer, ?> flight, ByteBuffer buffer) {
        Write write =
                new Write(flight, buffer, Arguments.present("buffer", buffer).remaining());
        Batch alone = new Batch(List.of(write));
        if (!queueIfBusy(write)) {
            try {
                alone.start();
            } catch (Throwable refusal) {
                failWaiting(refusal);
                throw refusal;
            }
        }
    }

    private synchronized boolean queueIfBusy(Write write) {
        if (!isWriting) {
            isWriting = true;
            return false;
        }
        // A write from the callback of the last can come before that one's handler has let go.
        if (waiting != null && !waiting.isEmpty() && !engine.backlog.intake.hasRoom()) {
            throw new RejectedExecutionException(engine.fullness());
        }
        if (waiting == null) {
            waiting = new ArrayDeque<>();
        }
        waiting.add(write);
        engine.backlog.intake.weigh(BULK);
        return true;
    }

    /** Takes the next writes. If there are none, the caller no longer owns the channel. */
    private synchronized List<Write> takeWaiting() {
        if (waiting == null || waiting.isEmpty()) {
            waiting = null;
            isWriting = false;
            return List.of();
        }
        List<Write> writes = new ArrayList<>(MOST_AT_ONCE);
        long bytes = 0;
        do {
            bytes += waiting.element().length;
            writes.add(waiting.remove());
        } while (writes.size() < MOST_AT_ONCE
                && !waiting.isEmpty()
                && bytes + waiting.element().length <= MOST_BYTES_AT_ONCE);
        engine.backlog.intake.weigh(-BULK * writes.size());
        return writes;
    }

    /** Their bytes must not follow a write that was cut short. */
    private void failWaiting(Throwable failure) {
        for (List<Write> writes = takeWaiting(); !writes.isEmpty(); writes = takeWaiting()) {
            writes.forEach(write -> write.flight.failed(failure, null));
        }
    }

    /** Writes that go out together. Each ends when its own buffer is empty. */
    private final class Batch implements CompletionHandler<Long, @Nullable Object> {
        private final List<Write> writes;
        private final ByteBuffer[] buffers;
        private int ended;

        Batch(List<Write> writes) {
            this.writes = writes;
            this.buffers = new ByteBuffer[writes.size()];
            Arrays.setAll(buffers, index -> writes.get(index).buffer);
        }

        void start() {
            channel.write(buffers, ended, buffers.length - ended, 0, TimeUnit.SECONDS, null, this);
        }

        @Override
        public void completed(Long bytes, @Nullable Object unused) {
            writes.get(ended).flight.noteInterrupt();
            while (ended < buffers.length && !buffers[ended].hasRemaining()) {
                Write write = writes.get(ended++);
                write.flight.completed(write.length, null);
            }
            Batch next = this;
            try {
                if (ended == buffers.length) {
                    List<Write> more = takeWaiting();
                    if (more.isEmpty()) {
                        return;
                    }
                    next = new Batch(more);
                }
                next.start();
            } catch (Throwable failure) {
                next.failed(failure, null);
            }
        }

        @Override
        public void failed(Throwable failure, @Nullable Object unused) {
            writes.subList(ended, writes.size()).forEach(write -> write.flight.failed(failure, null));
            failWaiting(failure);
        }
    }
}
