package dev.millpond.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.millpond.bench.contender.Contender;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class OptionsTest {
    @Test
    void blankPropertiesSelectEverything() {
        Options options = parse(Map.of("workloads", " ", "rounds", ""));
        assertThat(options.workloads()).containsExactly(Workload.values());
        assertThat(options.contenders()).containsExactly(Contender.values());
        assertThat(options.rounds()).isEqualTo(3);
        assertThat(options.jvmFlags()).isEmpty();
    }

    @Test
    void listsTolerateCaseSpacesAndRepeats() {
        Options options = parse(Map.of("workloads", " Tree , EXECUTE-1,,tree", "contenders", "Netty, fjp-FIFO "));
        assertThat(options.workloads()).containsExactly(Workload.EXECUTE_1, Workload.TREE);
        assertThat(options.contendersFor(Workload.TREE)).containsExactly(Contender.FJP_FIFO);
    }

    @Test
    void anAreaStandsForItsWorkloads() {
        assertThat(parse(Map.of("workloads", "timers,tree")).workloads())
                .contains(Workload.TREE, Workload.CANCEL_1, Workload.FOOTPRINT)
                .doesNotContain(Workload.TRICKLE);
    }

    @Test
    void eachSizingWorkloadHasItsOwnPeers() {
        Options options = parse(Map.of("workloads", "sizing", "contenders", "tpe,fixed-cpus,fixed-64,cached,virtual"));
        assertThat(options.workloads())
                .containsExactly(Workload.BLOCK_BURST, Workload.FIRST_BURST, Workload.MIXED_BURST, Workload.PHASES);
        assertThat(options.contendersFor(Workload.MIXED_BURST)).containsExactly(Contender.FIXED_64, Contender.CACHED);
        assertThat(options.contendersFor(Workload.PHASES)).containsExactly(Contender.FIXED_CPUS, Contender.FIXED_64);
        assertThat(options.contendersFor(Workload.BLOCK_BURST).contains(Contender.VIRTUAL))
                .isEqualTo(Runtime.version().feature() >= 21);
    }

    @Test
    void eachGroupWorkloadHasItsOwnPeers() {
        Options options = parse(Map.of("workloads", "groups"));
        assertThat(options.contendersFor(Workload.LOOP_1))
                .containsExactly(Contender.MILLPOND, Contender.SINGLE_THREAD, Contender.GUAVA_TPE, Contender.GUAVA_FJP);
        assertThat(options.contendersFor(Workload.LOOP_10000))
                .containsExactly(Contender.MILLPOND, Contender.GUAVA_TPE, Contender.GUAVA_FJP);
        assertThat(options.contendersFor(Workload.BOUNDED_4)).containsExactly(Contender.MILLPOND, Contender.TPE_ARRAY);
        assertThat(options.contendersFor(Workload.PRIORITIES))
                .containsExactly(Contender.MILLPOND, Contender.TPE_PRIORITY);
        assertThat(options.contendersFor(Workload.GROUP_FOOTPRINT)).containsExactly(Contender.MILLPOND);
    }

    @Test
    void objectsWaitsAndIoHaveTheirOwnPeers() {
        Options options = parse(Map.of("workloads", "objects,waits,io"));
        assertThat(options.contendersFor(Workload.REARM)).contains(Contender.STPE, Contender.NETTY, Contender.KAFKA);
        assertThat(options.contendersFor(Workload.WAKE_WINDOW)).containsExactly(Contender.MILLPOND);
        assertThat(options.contendersFor(Workload.SIGNAL))
                .containsExactly(Contender.MILLPOND, Contender.TPE, Contender.FJP_FIFO, Contender.JBOSS);
        assertThat(options.contendersFor(Workload.ECHO))
                .containsExactly(
                        Contender.MILLPOND,
                        Contender.TPE,
                        Contender.FJP_FIFO,
                        Contender.CACHED,
                        Contender.FIXED_CHANNELS);
    }

    @Test
    void keyedWorkloadsHaveTheirOwnPeers() {
        Options options = parse(Map.of("workloads", "keyed"));
        assertThat(options.contendersFor(Workload.QUEUE_1K))
                .contains(Contender.STPE, Contender.NETTY, Contender.KAFKA, Contender.NETTY_TPE);
        assertThat(options.contendersFor(Workload.EXPIRE_10M))
                .contains(Contender.NETTY)
                .doesNotContain(Contender.KAFKA);
        assertThat(options.contendersFor(Workload.ORDER_10000))
                .containsExactly(Contender.MILLPOND, Contender.GUAVA_TPE, Contender.GUAVA_FJP, Contender.HASHED);
    }

    @Test
    void theVirtualGroupRunsOnlyWhereThereAreVirtualThreads() {
        assertThat(parse(Map.of()).contendersFor(Workload.VIRTUAL_GROUP))
                .isEqualTo(
                        Runtime.version().feature() >= 21 ? List.of(Contender.MILLPOND, Contender.VIRTUAL) : List.of());
    }

    @Test
    void anUnknownNameIsAnsweredWithTheValidOnes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(Map.of("workloads", "tre")))
                .withMessageContainingAll("'tre'", "round-trip", "timers");
    }

    @Test
    void badNumbersAreNamed() {
        Map.of("rounds", "1.5", "scale", "0", "seconds", "NaN")
                .forEach((key, value) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> parse(Map.of(key, value)))
                        .withMessageContainingAll(key, value));
    }

    @Test
    void aSelectionWithNothingToRunIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(Map.of("workloads", "tasks", "contenders", "kafka")));
    }

    private static Options parse(Map<String, String> values) {
        var properties = new Properties();
        properties.putAll(values);
        return Options.from(properties);
    }
}
