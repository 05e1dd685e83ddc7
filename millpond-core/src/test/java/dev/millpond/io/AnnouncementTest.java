package dev.millpond.io;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.InterruptedByTimeoutException;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AnnouncementTest extends IoFixture {
    private Link link;
    private SocketIo<String> io;

    @BeforeEach
    void bind() throws Exception {
        link = link();
        io = SocketIo.in(pool.group("reporting").errorHandler(failures).build(), link.near(), completions::add);
        io.setName("uplink");
    }

    @Test
    void anOperationIsInFlightFromItsAnnouncement() throws Exception {
        Operation<Long> scatter = io.announce("scatter");
        assertThat(io.drain(ZERO)).isFalse();

        io.channel().read(new ByteBuffer[] {room(), room()}, 0, 2, 1, HOURS, "not this one", scatter);
        link.send("x");
        io.drain();

        assertThat(completions.only())
                .extracting(Completion::attachment, Completion::bytes)
                .containsExactly("scatter", 1L);
    }

    @Test
    void aChannelsOwnTimeOutArrivesAsAFailure() throws Exception {
        io.<Integer>start("timed", handler -> io.channel().read(room(), 1, MILLISECONDS, null, handler));
        io.drain();

        assertThat(completions.only().failure()).isInstanceOf(InterruptedByTimeoutException.class);
    }

    @Test
    void aWithdrawalReleasesADrainWithoutACallback() throws Exception {
        Operation<Integer> operation = io.announce("never started");
        Caller<Boolean> drain = Caller.blockedIn(() -> io.drain(ofHours(1)));

        assertThat(operation.withdraw()).isTrue();

        assertThat(drain.result()).isTrue();
        finish(pool);
        assertThat(completions.all()).isEmpty();
    }

    @Test
    void aWithdrawalLetsAPoolThatWaitsForItTerminate() throws Exception {
        Operation<Integer> operation = io.announce("never started");
        pool.shutdown();
        assertThat(pool.isTerminated()).isFalse();

        operation.withdraw();

        awaitTermination(pool);
    }

    @Test
    void withdrawingTwiceOrAfterCompletionDoesNotEndAnotherOperation() throws Exception {
        Operation<Integer> withdrawn = io.announce("withdrawn");
        Operation<Integer> completed = io.announce("completed");
        io.read(room(), "read");
        withdrawn.withdraw();
        completed.completed(1, null);
        completions.awaitOnly();

        assertThat(withdrawn.withdraw()).isFalse();
        assertThat(completed.withdraw()).isFalse();

        assertThat(io.drain(ofMillis(20))).isFalse();
        link.send("x");
        pool.drain();
        assertThat(completions.attachments()).containsExactly("completed", "read");
    }

    @Test
    void aSecondCompletionIsReportedAndLeavesTheFirstAsItWas() throws Exception {
        Operation<Integer> operation = io.announce("once");
        var late = new IOException("late");

        operation.completed(1, null);
        operation.failed(late, null);
        io.drain();

        assertThat(failures.awaitOnly().task()).isEqualTo("uplink");
        assertThat(failures.awaitOnly().cause())
                .hasMessageContainingAll("uplink", "no announcement")
                .hasCause(late);
        assertThat(completions.only())
                .extracting(Completion::bytes, Completion::failure)
                .containsExactly(1L, null);
    }

    @Test
    void aCompletionAfterAWithdrawalIsReported() throws Exception {
        Operation<Integer> operation = io.announce("withdrawn");
        io.channel().read(room(), null, operation);
        operation.withdraw();

        link.send("x");

        assertThat(failures.awaitOnly().cause()).hasMessageContaining("no announcement");
        io.drain();
        assertThat(completions.all()).isEmpty();
    }

    @Test
    void ofAWithdrawalAndACompletionThatRaceExactlyOneCounts() throws Exception {
        List<Operation<Integer>> operations = IntStream.range(0, 1_000)
                .mapToObj(i -> io.<Integer>announce("raced"))
                .toList();
        var start = new CyclicBarrier(2);
        Caller<Long> withdrawer = Caller.start(() -> {
            start.await();
            return operations.stream().filter(Operation::withdraw).count();
        });

        start.await();
        operations.forEach(operation -> operation.completed(1, null));
        int withdrawn = withdrawer.result().intValue();
        pool.drain();

        assertThat(completions.all()).hasSize(operations.size() - withdrawn);
        eventually(() -> assertThat(failures.reported()).hasSize(withdrawn));
    }
}
