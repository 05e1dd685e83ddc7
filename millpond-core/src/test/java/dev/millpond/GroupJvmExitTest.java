package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.ForkedJvm;
import dev.millpond.support.Step;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Work in a group keeps the JVM alive even while no worker has it, and no longer. No program here closes its pool. */
@Tag("once")
class GroupJvmExitTest {
    private static final long MANY_KEEP_ALIVES_MILLIS = 300;

    @Test
    void aPausedGroupsTaskKeepsTheJvmAliveUntilItHasRun() throws Exception {
        assertThat(run(PausedGroup.class, "resume")).containsExactly("resume", "ran");
    }

    @Test
    void discardingAPausedGroupsTaskLetsTheJvmGo() throws Exception {
        assertThat(run(PausedGroup.class, "discard")).containsExactly("discard");
    }

    @Test
    void anAsynchronousTaskKeepsTheJvmAliveForThoseQueuedBehindIt() throws Exception {
        assertThat(run(AsynchronousTask.class)).containsExactly("ran");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void tasksOnVirtualThreadsKeepTheJvmAliveUntilTheyHaveRun() throws Exception {
        assertThat(run(VirtualThreads.class)).containsExactly("first", "second");
    }

    private static List<String> run(Class<?> program, String... arguments) throws Exception {
        return ForkedJvm.run(program, 32, arguments);
    }

    private static GroupBuilder loop() {
        return Pool.builder()
                .keepAlive(Duration.ofMillis(10))
                .build()
                .group("loop")
                .limit(1);
    }

    /** A daemon gets as far as the step only if the pool keeps the JVM alive meanwhile. */
    private static void laterOnADaemon(Step step) {
        Caller.start(() -> {
            Thread.sleep(MANY_KEEP_ALIVES_MILLIS);
            step.run();
            return null;
        });
    }

    static final class PausedGroup {
        public static void main(String[] args) {
            Group group = loop().build();
            group.pause();
            group.execute(() -> System.out.println("ran"));
            laterOnADaemon(() -> {
                System.out.println(args[0]);
                if (args[0].equals("resume")) {
                    group.resume();
                } else {
                    group.discardPending();
                }
            });
        }
    }

    static final class AsynchronousTask {
        public static void main(String[] args) {
            Group group = loop().build();
            var stage = new CompletableFuture<String>();
            group.asyncTask(() -> stage).submit();
            group.execute(() -> System.out.println("ran"));
            laterOnADaemon(() -> stage.complete("done"));
        }
    }

    static final class VirtualThreads {
        public static void main(String[] args) {
            Group group = loop().virtualThreads(true).build();
            for (String name : List.of("first", "second")) {
                group.submit(() -> {
                    Thread.sleep(MANY_KEEP_ALIVES_MILLIS);
                    System.out.println(name);
                    return null;
                });
            }
        }
    }
}
