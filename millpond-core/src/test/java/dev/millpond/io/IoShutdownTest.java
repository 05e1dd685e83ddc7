package dev.millpond.io;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millpond.CloseReport;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.TaskInfo;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.Channel;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class IoShutdownTest extends IoFixture {
    enum Ending {
        SHUTDOWN(Group::shutdown, false),
        CLOSE(Group::close, false),
        BOUNDED_CLOSE(group -> group.close(ofHours(1)), false),
        CANCELLING_CLOSE(Group::discardAndClose, true),
        SHUTDOWN_NOW(Group::shutdownNow, true);

        @SuppressWarnings("ImmutableEnumChecker")
        final Consumer<Group> action;

        final boolean cancels;

        Ending(Consumer<Group> action, boolean cancels) {
            this.action = action;
            this.cancels = cancels;
        }
    }

    @ParameterizedTest
    @EnumSource
    void anIdleSocketDoesNotHoldUpItsGroupAndOthersAreUntouched(Ending ending) throws Exception {
        SocketIo<String> outsider = reading(pool.group("other").build(), link());

        checkThatAnIdleSocketIsEnded(ending, group, group);

        assertThat(outsider.channel().isOpen()).isTrue();
        assertThat(outsider.drain(ZERO)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void anIdleSocketDoesNotHoldUpItsPool(Ending ending) throws Exception {
        checkThatAnIdleSocketIsEnded(ending, pool, pool);
    }

    @ParameterizedTest
    @EnumSource
    void anIdleSocketInAGroupWithRulesDoesNotHoldUpThePool(Ending ending) throws Exception {
        Group ruled = group.group("ruled")
                .limit(1)
                .maxRunTime(ofHours(1))
                .context(() -> () -> () -> {})
                .build();

        checkThatAnIdleSocketIsEnded(ending, pool, ruled);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPoolThatIsShutDownCompletesWhatIsInFlightAndThenTerminates(boolean inAGroup) throws Exception {
        Pool elastic = pool(0, 2);
        Group home = inAGroup ? elastic.group("home").build() : elastic;
        Link link = link(channelsOn(home));
        SocketIo<String> socket = reading(home, link);
        socket.leaveChannelOpen();
        Group disk = paused("disk");
        FileIo<String> file = FileIo.in(home, fileOn(disk), completions::add);
        file.write(bytes("x"), 0, "write");

        elastic.shutdown();
        assertThatThrownBy(() -> socket.write(bytes("x"), "refused")).isInstanceOf(RejectedExecutionException.class);
        disk.resume();
        completions.awaitOnly();
        assertThat(elastic.awaitTermination(20, MILLISECONDS)).isFalse();
        link.send("x");

        awaitTermination(elastic);
        assertThat(completions.all())
                .extracting(Completion::attachment, Completion::bytes)
                .containsExactly(tuple("write", 1L), tuple("read", 1L));
        assertThat(file.channel().isOpen()).isFalse();
        assertThat(link.near().isOpen()).isTrue();
    }

    @Test
    void aGroupsResourceIsClosedAfterItsIdleChannels() throws Exception {
        for (int round = 0; round < 10; round++) {
            List<AsynchronousServerSocketChannel> channels = new CopyOnWriteArrayList<>();
            var leftOpen = new CompletableFuture<Boolean>();
            Group owner = pool.group("owner")
                    .resource(() -> leftOpen.complete(channels.stream().anyMatch(Channel::isOpen)))
                    .build();
            for (int i = 0; i < 30; i++) {
                channels.add(ServerIo.in(owner, listener(), completions::add).channel());
            }

            owner.shutdown();

            assertThat(leftOpen.get()).isFalse();
        }
    }

    @Test
    void aReportListsEachObjectThatWasOpenOnce() throws Exception {
        SocketIo<String> busy = reading(group, link());
        ServerIo<String> idle = ServerIo.in(group.group("child").build(), listener(), completions::add);
        FileIo<String> file = FileIo.in(group, fileOn(group), completions::add);
        reading(group, link()).close();

        CloseReport report = group.close(ofHours(1));

        assertThat(report.closed()).containsExactlyInAnyOrder(busy, idle, file);
        assertThat(report.isClean()).isTrue();
        assertThat(List.of(busy.channel(), idle.channel(), file.channel())).noneMatch(Channel::isOpen);
        assertThat(completions.all()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReportNamesWhatIsStillInFlightWhichIsDeliveredLater(boolean onThePool) throws Exception {
        Group home = onThePool ? pool : group;
        Link link = link();
        SocketIo<String> io = reading(home, link);
        io.setName("uplink");
        io.leaveChannelOpen();

        CloseReport report = home.close(ofMillis(1));

        assertThat(report.running())
                .extracting(TaskInfo::name, TaskInfo::group, TaskInfo::task, TaskInfo::stack)
                .containsExactly(tuple("uplink", home.name(), io, List.of()));
        assertThat(report.closed()).containsExactly(io);
        assertThat(report.discarded()).isEmpty();
        assertThat(home.isTerminated()).isFalse();
        link.send("x");
        awaitTermination(home);
        assertThat(completions.only().isCancelled()).isTrue();
    }

    @Test
    void aReportGivesTheStackOfAStuckCallbackWhichIsThenInterrupted() throws Exception {
        Gate gate = gate();
        SocketIo<String> io = SocketIo.in(group, link().near(), (self, done) -> gate.hold());
        io.setName("uplink");
        io.write(bytes("x"), "write");
        gate.awaitArrivals(1);

        CloseReport report = group.close(ZERO);

        assertThat(report.running()).singleElement().satisfies(stuck -> {
            assertThat(stuck.name()).isEqualTo("uplink");
            assertThat(stuck.stack()).anyMatch(frame -> frame.getMethodName().equals("hold"));
        });
        gate.awaitInterrupts(1);
    }

    @Test
    void aReportIsNotCleanWhileACallbackIsStillToRun() throws Exception {
        SocketIo<String> io = SocketIo.in(group, link().near(), completions::add);
        Gate others = occupy(pool, 2);
        io.write(bytes("x"), "pending");
        eventually(() -> assertThat(group.snapshot().pending()).isOne());

        CloseReport report = group.close(ZERO);

        assertThat(report.running()).extracting(TaskInfo::task).containsExactly(io);
        others.open();
        awaitTermination(group);
        assertThat(completions.only().isCancelled()).isTrue();
    }

    @Test
    void aCancellingCloseWaitsForARunningCallbackWithoutInterruptingIt() throws Exception {
        Gate gate = gate();
        SocketIo<String> io = SocketIo.in(group, link().near(), (self, done) -> gate.hold());
        io.write(bytes("x"), "write");
        gate.awaitArrivals(1);

        Caller<CloseReport> closer = Caller.blockedIn(group::discardAndClose);
        gate.open();

        assertThat(closer.result().closed()).containsExactly(io);
        assertThat(closer.result().running()).isEmpty();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void aClosedGroupRefusesAChannelAndLeavesItOpen() throws Exception {
        SocketIo<String> former = SocketIo.in(group, link().near(), completions::add);
        group.close();
        AsynchronousSocketChannel socket = link().near();
        AsynchronousServerSocketChannel server = listener();
        AsynchronousFileChannel file = fileOn(pool);

        former.close();
        former.discardAndClose();

        assertThatThrownBy(() -> SocketIo.in(group, socket, completions::add))
                .isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(() -> ServerIo.in(group, server, completions::add))
                .isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(() -> FileIo.in(group, file, completions::add))
                .isInstanceOf(RejectedExecutionException.class);
        pool.close();
        assertThat(List.of(socket, server, file)).allMatch(Channel::isOpen);
    }

    @Test
    void objectsThatCallbacksMakeDuringACloseAreClosedOrRefused() throws Exception {
        for (int round = 0; round < 30; round++) {
            var lineage = new Lineage(pool.group("round").build());
            lineage.extend();
            Threads.spin(round * 30_000L);

            CloseReport report = lineage.home.close(ofHours(1));

            assertThat(report.isClean()).isTrue();
            assertThat(report.closed()).containsExactlyInAnyOrderElementsOf(lineage.members);
            assertThat(lineage.members).noneMatch(member -> member.channel().isOpen());
            assertThat(lineage.unanswered).hasValue(0);
        }
    }

    /** Each callback makes another object and starts a write on it, until the group refuses. */
    private final class Lineage {
        private static final int LONGEST = 20;

        final Group home;
        final List<FileIo<String>> members = new CopyOnWriteArrayList<>();
        final AtomicInteger unanswered = new AtomicInteger();

        Lineage(Group home) {
            this.home = home;
        }

        void extend() {
            try {
                FileIo<String> io = FileIo.in(home, fileOn(home), this::onWritten);
                members.add(io);
                io.write(bytes("x"), 0, "write");
                unanswered.incrementAndGet();
            } catch (RejectedExecutionException refused) {
                assertThat(home.isShutdown()).isTrue();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void onWritten(FileIo<String> unused, Completion<String> write) {
            unanswered.addAndGet((int) -write.bytes());
            if (members.size() < LONGEST) {
                extend();
            }
        }
    }

    private void checkThatAnIdleSocketIsEnded(Ending ending, Group ended, Group home) throws Exception {
        SocketIo<String> io = reading(home, link(channelsOn(home)));

        ending.action.accept(ended);

        awaitTermination(ended);
        assertThat(io.isClosed()).isTrue();
        assertThat(completions.only().failure()).isInstanceOf(ClosedChannelException.class);
        assertThat(completions.only().isCancelled()).isEqualTo(ending.cancels);
        assertThatThrownBy(() -> io.read(room(), "refused")).isInstanceOf(RejectedExecutionException.class);
    }
}
