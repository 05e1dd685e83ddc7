package dev.millpond.io;

import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.Group;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.lang.ref.WeakReference;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IoCloseTest extends IoFixture {
    @Test
    void closingASocketsObjectClosesItsChannelAndDeliversWhatWasInFlight() throws Exception {
        Link link = link();
        SocketIo<String> io = reading(group, link);
        io.setName("uplink");

        io.close();

        assertThat(link.far().read(room())).isEqualTo(-1);
        assertThatIllegalStateException()
                .isThrownBy(() -> io.write(bytes("x"), "refused"))
                .withMessageContainingAll("uplink", "closed");
        assertThatIllegalStateException().isThrownBy(() -> io.announce("refused"));
        io.drain();
        assertThat(completions.only().failure()).isInstanceOf(ClosedChannelException.class);
        assertThat(completions.only().isCancelled()).isFalse();
    }

    @Test
    void aCancellingCloseReturnsAfterTheCancelledCallback() throws Exception {
        reading(group, link()).discardAndClose();

        assertThat(completions.only().isCancelled()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallbackThatIsOvertakenByACloseEndsAtItsNextOperationUnreported(boolean withItsGroup) throws Exception {
        Group reporting = pool.group("reporting").errorHandler(failures).build();
        Gate gate = gate();
        var wentOn = new AtomicInteger();
        SocketIo<String> io = SocketIo.in(reporting, link().near(), (self, done) -> {
            gate.hold();
            self.read(room(), "next");
            wentOn.incrementAndGet();
        });
        io.write(bytes("x"), "write");
        gate.awaitArrivals(1);

        if (withItsGroup) {
            reporting.shutdown();
        } else {
            io.close();
        }
        gate.open();

        finish(pool);
        assertThat(wentOn).hasValue(0);
        assertThat(failures.reported()).isEmpty();
    }

    @Test
    void anOpenObjectsCallbackThatUsesAClosedOneIsReported() throws Exception {
        Group reporting = pool.group("reporting").errorHandler(failures).build();
        SocketIo<String> closed = SocketIo.in(reporting, link().near(), completions::add);
        closed.close();

        SocketIo.<String>in(reporting, link().near(), (self, done) -> closed.read(room(), "refused"))
                .write(bytes("x"), "write");

        assertThat(failures.awaitOnly().cause()).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aChannelThatIsLeftOpenFinishesItsReadAndCanBeBoundAgain() throws Exception {
        Link link = link();
        SocketIo<String> io = reading(group, link);
        io.leaveChannelOpen();

        io.close();
        link.send("x");
        io.drain();
        SocketIo<String> successor = reading(group, link);
        link.send("y");
        successor.drain();

        assertThat(completions.all()).extracting(Completion::bytes).containsExactly(1L, 1L);
    }

    @Test
    void aFileIsClosedOnlyAfterItsWrites() throws Exception {
        Group disk = paused("disk");
        FileIo<String> io = FileIo.in(group, fileOn(disk), completions::add);
        io.write(bytes("mill"), 0, "first");
        io.write(bytes("pond"), 4, "second");

        io.close();
        disk.resume();
        io.drain();

        assertThat(path()).hasContent("millpond");
        assertThat(completions.all()).extracting(Completion::bytes).containsExactly(4L, 4L);
        assertThat(io.channel().isOpen()).isFalse();
    }

    @Test
    void aFileIsClosedAtOnceIfItsOperationsWereCancelledBefore() throws Exception {
        FileIo<String> io = FileIo.in(group, fileOn(group), completions::add);
        Operation<Integer> operation = io.announce("cancelled");
        io.discardPending();

        io.close();

        assertThat(io.channel().isOpen()).isFalse();
        operation.withdraw();
    }

    @Test
    void aClosedObjectsCallbackThatUsesAnotherGroupsClosedOneIsReported() throws Exception {
        Group reporting = pool.group("reporting").errorHandler(failures).build();
        SocketIo<String> stranger = SocketIo.in(group, link().near(), completions::add);
        stranger.close();

        SocketIo.<String>in(reporting, link().near(), (self, done) -> {
                    self.close();
                    stranger.read(room(), "refused");
                })
                .write(bytes("x"), "write");

        assertThat(failures.awaitOnly().cause()).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aFileIsClosedWhenItsLastOperationIsWithdrawn() throws Exception {
        FileIo<String> io = FileIo.in(group, fileOn(group), completions::add);
        Operation<Integer> operation = io.announce("never started");
        io.close();
        assertThat(io.channel().isOpen()).isTrue();

        operation.withdraw();

        assertThat(io.channel().isOpen()).isFalse();
    }

    @Test
    void aCancellingCloseDoesNotLetAFilesWritesFinish() throws Exception {
        Group disk = paused("disk");
        FileIo<String> io = FileIo.in(group, fileOn(disk), completions::add);
        io.write(bytes("x"), 0, "write");

        Caller<Void> closer = Caller.start(() -> {
            io.discardAndClose();
            return null;
        });
        eventually(() -> assertThat(io.channel().isOpen()).isFalse());
        disk.resume();
        closer.result();

        assertThat(completions.only().isCancelled()).isTrue();
        assertThat(completions.only().failure()).isInstanceOf(ClosedChannelException.class);
        assertThat(path()).isEmptyFile();
    }

    @Test
    void anOpenGroupLetsGoOfAClosedObject() throws Exception {
        WeakReference<Io<?>> former = closedAfterUse();

        awaitCollected(former);

        assertThat(group.close(ofHours(1)).closed()).isEmpty();
    }

    @Test
    void aPoolClosesTheChannelOfAnObjectThatWasDroppedWithItsGroup() throws Exception {
        Link link = link();
        SocketIo.in(pool.group("dropped").build(), link.near(), completions::add);
        awaitCollected(new WeakReference<>(new Object()));

        pool.close();

        assertThat(link.near().isOpen()).isFalse();
    }

    private WeakReference<Io<?>> closedAfterUse() throws Exception {
        SocketIo<String> io = SocketIo.in(group, link().near(), (self, done) -> {});
        io.<Integer>announce("used").completed(1, null);
        io.close();
        return new WeakReference<>(io);
    }
}
