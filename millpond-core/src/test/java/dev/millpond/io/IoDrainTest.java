package dev.millpond.io;

import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import dev.millpond.Group;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IoDrainTest extends IoFixture {
    enum Scope {
        OBJECT,
        GROUP,
        PARENT,
        POOL
    }

    private final Group home = group.group("home").build();

    @ParameterizedTest
    @EnumSource
    void aDrainWaitsForTheOperationAndThenForItsCallback(Scope scope) throws Exception {
        Link link = link();
        Gate callback = gate();
        SocketIo<String> io = SocketIo.in(home, link.near(), (self, done) -> callback.hold());
        io.read(room(), "read");
        assertThat(drain(scope, io, ZERO)).as("idle with a read in flight").isFalse();
        Caller<Boolean> drain = Caller.blockedIn(() -> drain(scope, io, ofHours(1)));

        link.send("x");
        callback.awaitArrivals(1);
        assertThat(drain(scope, io, ZERO)).as("idle with a callback running").isFalse();
        assertThat(drain.isDone()).isFalse();
        callback.open();

        assertThat(drain.result()).isTrue();
        assertThat(io.isClosed()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void noDrainSlipsBetweenTheOperationsOfAChain(Scope scope) throws Exception {
        var left = new AtomicInteger(300);
        // Another pool does the writes, so this one holds nothing but the count of those in flight.
        FileIo<String> chain = FileIo.in(home, fileOn(pool(1, 1)), (self, done) -> {
            if (left.decrementAndGet() > 0) {
                self.write(bytes("x"), 0, "next");
            }
        });

        chain.write(bytes("x"), 0, "first");

        assertThat(drain(scope, chain, ofHours(1))).isTrue();
        assertThat(left).hasValue(0);
    }

    @ParameterizedTest
    @EnumSource
    void aDiscardCancelsWhatIsPendingOrInFlightAndStillDeliversIt(Scope scope) throws Exception {
        Link link = link();
        home.pause();
        SocketIo<String> io = reading(home, link);
        io.write(bytes("x"), "pending");
        eventually(() -> assertThat(home.snapshot().pending()).isOne());

        switch (scope) {
            case OBJECT -> assertThat(io.discardPending()).isZero();
            case GROUP, PARENT, POOL ->
                assertThat(groupOf(scope).discardPending()).isEmpty();
        }
        io.write(bytes("x"), "later");
        home.resume();
        link.send("x");
        drain(scope, io, ofHours(1));

        assertThat(completions.all())
                .extracting(Completion::attachment, Completion::bytes, Completion::isCancelled)
                .containsExactlyInAnyOrder(
                        tuple("pending", 1L, true), tuple("read", 1L, true), tuple("later", 1L, false));
    }

    @Test
    void aCancelledAcceptStillHandsOverItsSocket() throws Exception {
        ServerIo<String> server = ServerIo.in(home, listener(), completions::add);
        server.accept("accept");
        server.discardPending();

        SocketChannel client = closeLater(SocketChannel.open(server.channel().getLocalAddress()));
        server.drain();

        assertThat(completions.only().isCancelled()).isTrue();
        completions.only().accepted().close();
        assertThat(client.read(room())).isEqualTo(-1);
    }

    @Test
    void aDrainIgnoresTheOperationsOfOtherObjectsAndGroups() throws Exception {
        reading(home, link());

        assertThat(SocketIo.in(home, link().near(), completions::add).drain(ZERO))
                .isTrue();
        assertThat(group.group("sibling").build().drain(ZERO)).isTrue();
    }

    @Test
    void closingTheChannelFailsEachOperationSoADrainReturns() throws Exception {
        SocketIo<String> socket = reading(home, link());
        ServerIo<String> server = ServerIo.in(home, listener(), completions::add);
        server.accept("accept");
        Group disk = paused("disk");
        FileIo<String> file = FileIo.in(home, fileOn(disk), completions::add);
        file.write(bytes("x"), 0, "write");
        Caller<Boolean> drain = Caller.blockedIn(() -> home.drain(ofHours(1)));

        socket.channel().close();
        server.channel().close();
        file.channel().close();
        disk.resume();

        assertThat(drain.result()).isTrue();
        assertThat(completions.attachments()).containsExactlyInAnyOrder("read", "accept", "write");
        assertThat(completions.all()).allMatch(done -> done.failure() instanceof ClosedChannelException);
    }

    @Test
    void aCallbackCannotDrainItsOwnObject() throws Exception {
        var thrown = new CompletableFuture<Throwable>();
        SocketIo<String> io = SocketIo.in(home, link().near(), (self, done) -> {
            thrown.complete(catchThrowable(self::drain));
        });

        io.write(bytes("x"), "write");

        assertThat(thrown.get()).isInstanceOf(IllegalStateException.class);
    }

    private boolean drain(Scope scope, Io<?> io, Duration patience) throws InterruptedException {
        return scope == Scope.OBJECT ? io.drain(patience) : groupOf(scope).drain(patience);
    }

    private Group groupOf(Scope scope) {
        return switch (scope) {
            case OBJECT, GROUP -> home;
            case PARENT -> group;
            case POOL -> pool;
        };
    }
}
