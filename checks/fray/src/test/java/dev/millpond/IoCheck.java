package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.io.FileIo;
import dev.millpond.io.Io;
import dev.millpond.io.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** An operation ends once, and is waited for until it has. No shutdown loses a completion. */
class IoCheck {
    @Test
    void completionAgainstWithdrawAndDrain() {
        List<Throwable> reported = new ArrayList<>();
        Rig.exploreObjects(group -> group.errorHandler((task, failure) -> reported.add(failure)), (rig, group) -> {
            reported.clear();
            Probe callbacks = new Probe();
            FileIo<String> io = FileIo.in(group, new StubFile(), (source, completion) -> callbacks.run());
            Operation<Integer> operation = io.announce("read");
            AtomicBoolean withdrawn = new AtomicBoolean();
            AtomicInteger runsThen = new AtomicInteger();
            settle();
            race(() -> operation.completed(1, null), () -> withdrawn.set(operation.withdraw()), () -> {
                io.drain();
                runsThen.set(callbacks.runs());
            });
            settle();
            assertThat(callbacks.runs()).as("callbacks").isEqualTo(withdrawn.get() ? 0 : 1);
            assertThat(runsThen).as("callbacks by the drain").hasValue(callbacks.runs());
            assertThat(reported).as("reports of a stray completion").hasSize(withdrawn.get() ? 1 : 0);
        });
    }

    @Test
    void theGroupsShutdownAgainstACompletionAndAWithdrawalClosesAFileLast() {
        Rig.exploreObjects((rig, group) -> {
            Probe callbacks = new Probe();
            StubFile file = new StubFile();
            FileIo<String> io = FileIo.in(group, file, (source, completion) -> callbacks.run());
            Operation<Integer> write = io.announce("write");
            Operation<Integer> unstarted = io.announce("unstarted");
            settle();
            race(
                    () -> {
                        dawdle();
                        assertThat(file.isOpen()).as("open under a write").isTrue();
                        write.completed(1, null);
                    },
                    () -> {
                        dawdle();
                        assertThat(unstarted.withdraw()).as("withdrawn").isTrue();
                    },
                    () -> {
                        group.shutdown();
                        Rig.awaitTermination(group);
                        assertThat(callbacks.runs()).as("callbacks by the end").isOne();
                    });
            assertThat(file.isOpen()).as("open in the end").isFalse();
        });
    }

    @Test
    void thePoolsExecutorAgainstItsShutdownAndTermination() {
        Rig.exploreGroups((rig, pool) -> executeAgainst(pool::shutdown, rig, pool, pool));
    }

    @Test
    void thePoolsExecutorAgainstTheEndOfAPoolThatHasNoWorker() {
        Rig.exploreEmptyPool((rig, pool) -> executeAgainst(pool::shutdown, rig, pool, pool));
    }

    @Test
    void aGroupsExecutorAgainstThePoolsShutdownNow() {
        Rig.exploreGroups((rig, pool) ->
                executeAgainst(pool::shutdownNow, rig, pool, pool.group("io").build()));
    }

    private static void executeAgainst(Runnable stop, Rig rig, Pool pool, Group group) throws InterruptedException {
        ExecutorService executor = Io.executor(group);
        Probe handler = new Probe();
        settle();
        race(stop::run, () -> {
            dawdle();
            executor.execute(handler);
            executor.shutdown();
        });
        rig.assertStarted(handler);
        assertThat(executor.isTerminated()).as("the executor terminated").isTrue();
        assertThat(pool.isTerminated()).as("the pool terminated").isTrue();
    }
}
