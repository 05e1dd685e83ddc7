package dev.millpond.io;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.millpond.Callback;
import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class IoRulesTest extends IoFixture {
    @Test
    void aCallbackRunsOnAWorkerInItsGroupWhereverTheChannelCompletes() throws Exception {
        var seen = new CompletableFuture<List<Object>>();
        SocketIo<String> io = SocketIo.in(group, link().near(), (self, done) -> {
            Callback callback = group.currentCallback();
            seen.complete(List.of(
                    Threads.workersOf(pool).contains(Thread.currentThread()),
                    callback.group(),
                    self,
                    callback.source().orElseThrow()));
        });

        io.write(bytes("x"), "write");

        assertThat(seen.get()).containsExactly(true, group, io, io);
    }

    @Test
    void callbacksOfOneObjectOverlapUpToTheGroupsLimit() throws Exception {
        Pool roomy = pool(4, 4);
        Group limited = roomy.group("limited").limit(2).build();
        Gate gate = gate();
        FileIo<String> io = FileIo.in(limited, fileOn(pool), (self, done) -> gate.hold());

        for (int i = 0; i < 5; i++) {
            io.write(bytes("x"), i, "write");
        }

        gate.awaitArrivals(2);
        eventually(() -> assertThat(limited.snapshot().pending()).isEqualTo(3));
        roomy.submit(NOTHING).get();
        assertThat(gate.arrivals()).isEqualTo(2);
        gate.open();
        io.drain();
        assertThat(gate.arrivals()).isEqualTo(5);
    }

    @Test
    void aCallbackWaitsOutAPauseAndIsNeitherRefusedNorExpired() throws Exception {
        Group strict = pool.group("strict")
                .capacity(1)
                .maxQueueWait(ofMillis(1))
                .errorHandler(failures)
                .build();
        strict.pause();
        FileIo<String> io = FileIo.in(strict, fileOn(group), completions::add);
        io.write(bytes("x"), 0, "first");
        io.write(bytes("x"), 1, "second");
        group.drain();
        Job<?> younger = strict.submit(NOTHING);
        eventually(() -> assertThat(younger.isDone()).isTrue());
        assertThat(completions.all()).isEmpty();

        strict.resume();
        io.drain();

        assertThat(completions.all()).hasSize(2).noneMatch(Completion::isCancelled);
    }

    @Test
    void aCallbackThatRunsTooLongIsInterrupted() throws Exception {
        Group timed = pool.group("timed")
                .maxRunTime(ofMillis(5))
                .errorHandler(failures)
                .build();
        Gate gate = gate();

        SocketIo.<String>in(timed, link().near(), (self, done) -> gate.hold()).write(bytes("x"), "write");

        gate.awaitInterrupts(1);
    }

    @Test
    void whatACallbackThrowsIsReportedAndTheObjectCarriesOn() throws Exception {
        var bug = new IllegalStateException("bug");
        Group reporting = pool.group("reporting").errorHandler(failures).build();
        SocketIo<Runnable> io = SocketIo.in(
                reporting, link().near(), (self, done) -> done.attachment().run());
        io.setName("uplink");
        var ran = new CountDownLatch(1);

        io.write(bytes("x"), throwing(bug));
        io.drain();
        io.write(bytes("x"), ran::countDown);

        awaitZero(ran);
        assertThat(failures.awaitOnly()).isEqualTo(new Failures.Failure("uplink", bug));
    }

    @Test
    void eachCallbackHasTheContextOfItsOperationsStarterAndLeavesNoneBehind() throws Exception {
        ThreadLocal<String> user = ThreadLocal.withInitial(() -> "nobody");
        Pool single = pool(1, 1);
        Group carrying = single.group("carrying")
                .context(() -> {
                    String starter = user.get();
                    return () -> {
                        user.set(starter);
                        return user::remove;
                    };
                })
                .build();
        Map<String, String> seen = new ConcurrentHashMap<>();
        Link link = link(channelsOn(carrying));
        user.set("maker");
        SocketIo<String> io =
                SocketIo.in(carrying, link.near(), (self, done) -> seen.put(done.attachment(), user.get()));

        user.set("ann");
        io.read(room(), "read");
        user.set("bob");
        io.write(bytes("x"), "write");
        link.send("x");
        io.drain();

        assertThat(seen).isEqualTo(Map.of("read", "ann", "write", "bob"));
        assertThat(single.submit(user::get).get()).isEqualTo("nobody");
    }

    @Test
    void noThreadThatACompletionStartsInheritsFromItsStarter() throws Exception {
        var user = new InheritableThreadLocal<String>();
        Pool unstarted = pool(0, 1);
        ExecutorService executor = Io.executor(unstarted);
        var seen = new CompletableFuture<String>();
        FileIo<String> io = FileIo.in(unstarted, fileOn(unstarted), (self, done) -> seen.complete(user.get()));
        user.set("ann");

        io.write(bytes("x"), 0, "write");
        assertThat(seen.get()).as("on a worker").isNull();

        unstarted.close();
        assertThat(executor.submit(user::get).get()).as("on a temporary thread").isNull();
    }

    @Test
    void aPoolOfOneThreadServesSocketsAndFilesOnThatThread() throws Exception {
        Pool single = pool(1, 1);
        Thread worker = single.submit(Thread::currentThread).get();
        List<Thread> ranOn = new CopyOnWriteArrayList<>();
        BiConsumer<Io<Runnable>, Completion<Runnable>> proceed = (self, done) -> {
            ranOn.add(Thread.currentThread());
            done.attachment().run();
        };
        Link link = link(channelsOn(single));
        SocketIo<Runnable> socket = SocketIo.in(single, link.near(), proceed::accept);
        FileIo<Runnable> file = FileIo.in(single, fileOn(single), proceed::accept);
        ByteBuffer buffer = room();

        socket.read(buffer, () -> file.write(buffer.flip(), 0, () -> socket.write(buffer.flip(), file::close)));
        link.send("x");
        single.drain();

        assertThat(ranOn).containsExactly(worker, worker, worker);
        assertThat(path()).hasContent("x");
        assertThat(link.far().read(room())).isOne();
    }

    @Test
    void aMissingArgumentIsNamedAndMakesNoMember() throws Exception {
        AsynchronousSocketChannel channel = link().near();

        assertThatNullPointerException()
                .isThrownBy(() -> SocketIo.in(null, channel, completions::add))
                .withMessageContaining("group");
        assertThatNullPointerException()
                .isThrownBy(() -> SocketIo.in(group, null, completions::add))
                .withMessageContaining("channel");
        assertThatNullPointerException()
                .isThrownBy(() -> SocketIo.in(group, channel, null))
                .withMessageContaining("callback");

        assertThat(group.close(ofHours(1)).closed()).isEmpty();
    }
}
