package dev.millpond.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.TunedPools;
import dev.millpond.support.Caller;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NotYetConnectedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueuedWriteTest extends IoFixture {
    private static final int LARGE = 1 << 21;

    @Test
    void writesBehindOneInFlightGoOutInOrderWithACallbackEach() throws Exception {
        Link link = link(channelsOn(group));
        SocketIo<String> io = stalled(group.group("loop").limit(1).build(), link);
        // More than go out at once, and an empty one among them.
        List<String> texts =
                IntStream.range(0, 200).mapToObj(i -> i % 7 == 0 ? "" : i + ";").toList();
        texts.forEach(text -> io.write(bytes(text), text));

        var input = link.far().socket().getInputStream();
        input.skipNBytes(LARGE);
        String all = String.join("", texts);
        assertThat(input.readNBytes(all.length())).asString().isEqualTo(all);
        io.drain();

        assertThat(completions.attachments().subList(1, 201)).isEqualTo(texts);
        assertThat(completions.all().subList(1, 201))
                .allMatch(done -> done.bytes() == done.attachment().length());
    }

    @Test
    void severalThreadsWriteAtOnceAndNoMessageIsTornOrReordered() throws Exception {
        int threads = 3;
        int messages = 2_000;
        Link link = link(channelsOn(group));
        SocketIo<String> io = SocketIo.in(group, link.near(), completions::add);
        List<Caller<?>> writers = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int writer = i;
            writers.add(Caller.start(() -> {
                for (int number = 0; number < messages; number++) {
                    io.write(
                            ByteBuffer.allocate(8).putInt(writer).putInt(number).flip(), "write");
                }
                return null;
            }));
        }

        var input =
                new DataInputStream(new BufferedInputStream(link.far().socket().getInputStream()));
        int[] expected = new int[threads];
        for (int left = threads * messages; left > 0; left--) {
            int writer = input.readInt();
            assertThat(input.readInt()).isEqualTo(expected[writer]++);
        }
        for (Caller<?> writer : writers) {
            writer.result();
        }
        io.drain();
        assertThat(completions.all()).hasSize(threads * messages).allMatch(done -> done.bytes() == 8);
    }

    @Test
    void aCloseFailsTheWritesThatWait() throws Exception {
        SocketIo<String> io = stalled(group, link());
        IntStream.range(0, 100).forEach(i -> io.write(bytes("late"), "late"));

        io.close();
        io.drain();

        assertThat(completions.all()).hasSize(101).allMatch(done -> done.failure() instanceof ClosedChannelException);
    }

    @Test
    void aWriteThatTheChannelRefusesDoesNotHoldUpTheNext() throws Exception {
        SocketIo<String> io = SocketIo.in(group, closeLater(AsynchronousSocketChannel.open()), completions::add);

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> io.write(bytes("early"), "early")).isInstanceOf(NotYetConnectedException.class);
        }
        io.drain();
        assertThat(completions.all()).isEmpty();
    }

    @Test
    void aWriterWhosePeerDoesNotReadIsRefusedAtThePoolsLimit() throws Exception {
        Pool small = build(TunedPools.withBacklogLimit(1_000));
        SocketIo<String> io = stalled(small, link());

        assertThatThrownBy(() -> IntStream.range(0, 10_000).forEach(i -> io.write(bytes("more"), "more")))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("is full");

        io.close();
        io.drain();
        assertThat(small.submit(() -> "room again").get()).isEqualTo("room again");
    }

    /** An object whose first write stays in flight until the far end reads. */
    private SocketIo<String> stalled(Group home, Link link) throws IOException {
        link.near().setOption(StandardSocketOptions.SO_SNDBUF, 1 << 17);
        link.far().setOption(StandardSocketOptions.SO_RCVBUF, 1 << 17);
        SocketIo<String> io = SocketIo.in(home, link.near(), completions::add);
        io.write(ByteBuffer.allocate(LARGE), "large");
        return io;
    }
}
