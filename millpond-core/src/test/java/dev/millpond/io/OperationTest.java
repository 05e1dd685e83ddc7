package dev.millpond.io;

import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.support.Caller;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadPendingException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class OperationTest extends IoFixture {
    @Test
    void aReadGivesItsCountAndThenTheEndOfTheStream() throws Exception {
        Link link = link();
        SocketIo<String> io = SocketIo.in(group, link.near(), completions::add);
        ByteBuffer buffer = room();

        io.read(buffer, "data");
        link.send("x");
        io.drain();
        io.read(buffer, "end");
        link.far().close();
        io.drain();

        assertThat(completions.all())
                .extracting(Completion::attachment, Completion::bytes, Completion::failure, Completion::isCancelled)
                .containsExactly(tuple("data", 1L, null, false), tuple("end", -1L, null, false));
        assertThat(buffer.flip()).isEqualTo(bytes("x"));
    }

    @Test
    void aConnectAndItsAcceptGiveTheTwoEndsOfOneConnection() throws Exception {
        var accepts = new Completions<String>();
        ServerIo<String> server = ServerIo.in(group, listener(), accepts::add);
        SocketIo<String> client = SocketIo.in(group, AsynchronousSocketChannel.open(), completions::add);

        server.accept("accept");
        client.connect(server.channel().getLocalAddress(), "connect");
        group.drain();

        assertThat(closeLater(accepts.only().accepted()).getRemoteAddress())
                .isEqualTo(client.channel().getLocalAddress());
        assertThat(completions.only())
                .extracting(Completion::attachment, Completion::result, Completion::failure)
                .containsExactly("connect", null, null);
        assertThatIllegalStateException().isThrownBy(accepts.only()::bytes).withMessageContaining("count of bytes");
        assertThatIllegalStateException().isThrownBy(completions.only()::accepted);
    }

    @Test
    void aFailureCarriesItsAttachmentAndHasNoCount() throws Exception {
        SocketIo<String> io = SocketIo.in(group, link().near(), completions::add);
        io.channel().shutdownOutput();

        io.write(bytes("x"), "buffer");
        io.drain();

        Completion<String> failed = completions.only();
        assertThat(failed.attachment()).isEqualTo("buffer");
        assertThat(failed.failure()).isInstanceOf(ClosedChannelException.class);
        assertThat(failed.result()).isNull();
        assertThatIllegalStateException().isThrownBy(failed::bytes).withCause(failed.failure());
    }

    @Test
    void aFileIsReadAtAPositionAndPastItsEnd() throws Exception {
        Files.writeString(path(), "millpond");
        FileIo<String> io = FileIo.in(group, fileOn(group), completions::add);
        ByteBuffer buffer = room();

        io.read(buffer, 4, "tail");
        io.read(room(), 8, null);
        io.drain();

        assertThat(completions.all())
                .extracting(Completion::attachment, Completion::bytes)
                .containsExactlyInAnyOrder(tuple("tail", 4L), tuple(null, -1L));
        assertThat(buffer.flip()).isEqualTo(bytes("pond"));
    }

    @Test
    void aStartThatThrowsLeavesNothingInFlight() throws Exception {
        Link link = link();
        SocketIo<String> io = reading(group, link);

        assertThatThrownBy(() -> io.read(room(), "second")).isInstanceOf(ReadPendingException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> io.read(room().asReadOnlyBuffer(), "read-only"));
        assertThatNullPointerException().isThrownBy(() -> io.write(null, "no buffer"));
        assertThat(io.drain(ZERO)).as("idle with the first read in flight").isFalse();
        link.send("x");
        group.drain();

        assertThat(completions.attachments()).containsExactly("read");
    }

    @Test
    void anOperationThatCompletesAtOnceYieldsOneCallbackAfterItsStarterReturns() throws Exception {
        Group loop = pool.group("loop").limit(1).build();
        SocketIo<String> io = SocketIo.in(loop, link(channelsOn(loop)).near(), completions::add);

        // On a thread of its executor, the channel calls such a handler from inside the write.
        Future<List<String>> seenByStarter = Io.executor(loop).submit(() -> {
            io.write(bytes(""), "empty");
            io.<Integer>start("by hand", operation -> operation.completed(0, null));
            return completions.attachments();
        });

        assertThat(seenByStarter.get()).isEmpty();
        io.drain();
        assertThat(completions.attachments()).containsExactlyInAnyOrder("empty", "by hand");
    }

    @Test
    void startingAnOperationKeepsTheCallersInterrupt() throws Exception {
        Pool single = pool(1, 1);
        SocketIo<String> io = SocketIo.in(single, link(channelsOn(single)).near(), completions::add);
        // A channel takes any thread that has run one of its handlers for its own, and clears its interrupt.
        io.write(bytes("x"), "first");
        io.drain();

        Job<Boolean> stillInterrupted = single.submit(() -> {
            Thread.currentThread().interrupt();
            io.write(bytes("x"), "second");
            return Thread.interrupted();
        });

        assertThat(stillInterrupted.get()).isTrue();
    }

    @Test
    void writesFromManyThreadsAllLandEachWithItsOwnAttachment() throws Exception {
        int threads = 4;
        int each = 250;
        var written = new Completions<Integer>();
        FileIo<Integer> io = FileIo.in(group, fileOn(group), written::add);

        List<Caller<Object>> writers = IntStream.range(0, threads)
                .mapToObj(first -> Caller.start(Executors.callable(() -> {
                    for (int slot = first; slot < threads * each; slot += threads) {
                        io.write(ByteBuffer.allocate(Integer.BYTES).putInt(0, slot), (long) slot * Integer.BYTES, slot);
                    }
                })))
                .toList();
        for (Caller<Object> writer : writers) {
            writer.result();
        }
        io.drain();

        int[] slots = IntStream.range(0, threads * each).toArray();
        assertThat(written.attachments().stream()
                        .mapToInt(slot -> slot)
                        .sorted()
                        .toArray())
                .isEqualTo(slots);
        assertThat(written.all()).allMatch(write -> write.bytes() == Integer.BYTES);
        assertThat(ByteBuffer.wrap(Files.readAllBytes(path())).asIntBuffer()).isEqualTo(IntBuffer.wrap(slots));
    }

    @Test
    @Tag("once")
    void thousandsOfReadsInFlightAddNoThreadAndHoldNoWorker() throws Exception {
        Pool sized = build(Pool.builder().name("idle"));
        AsynchronousChannelGroup channels = channelsOn(sized);
        List<Link> links = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            links.add(link(channels));
        }
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long startedBefore = threads.getTotalStartedThreadCount();

        links.forEach(link -> reading(sized, link));

        assertThat(threads.getTotalStartedThreadCount() - startedBefore)
                .as("threads started, of which the pool's supervisor may be one")
                .isLessThan(5);
        eventually(() -> assertThat(sized.snapshot().busyWorkers()).isZero());
        assertThat(completions.all()).isEmpty();
        for (Link link : links) {
            link.send("x");
        }
        sized.drain();
        assertThat(completions.all()).hasSameSizeAs(links).allMatch(read -> read.bytes() == 1);
    }
}
