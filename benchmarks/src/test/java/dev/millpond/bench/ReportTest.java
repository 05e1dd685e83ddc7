package dev.millpond.bench;

import static dev.millpond.bench.contender.Contender.FJP_LIFO;
import static dev.millpond.bench.contender.Contender.JETTY;
import static dev.millpond.bench.contender.Contender.KAFKA;
import static dev.millpond.bench.contender.Contender.MILLPOND;
import static dev.millpond.bench.contender.Contender.NETTY;
import static dev.millpond.bench.contender.Contender.TPE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.bench.contender.Area;
import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.workload.Metric;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Results results = new Results();

    @Test
    void theRatioIsTheBestPeersMedianOverMillponds() {
        time(Workload.EXECUTE_1, MILLPOND, 900, 10, 20);
        time(Workload.EXECUTE_1, TPE, 1, 70, 80);
        time(Workload.EXECUTE_1, JETTY, 50, 30);
        assertThat(ratios()).contains("| execute-1 | time, ns/op | 20 | jetty | 40 | 2.00 | 2 | met |");
    }

    @Test
    void aNearMissIsNotRoundedUp() {
        time(Workload.EXECUTE_1, MILLPOND, 1000);
        time(Workload.EXECUTE_1, TPE, 1999);
        assertThat(ratios()).contains("| 1.99 | 2 | MISSED |");
    }

    @Test
    void theLifoPoolGetsARowOfItsOwnOnTheTree() {
        time(Workload.TREE, MILLPOND, 20);
        time(Workload.TREE, TPE, 60);
        time(Workload.TREE, FJP_LIFO, 10);
        assertThat(ratios()).contains("| tpe | 60 | 3.00 | 1 | met |", "| fjp-lifo | 10 | 0.50 | none | - |");
    }

    @Test
    void aPeerThatWasEarlyInAnyRoundIsExcludedAndMarked() {
        burst(MILLPOND, 100, 0);
        burst(NETTY, 2000, 0);
        burst(KAFKA, 50, 0);
        burst(KAFKA, 50, 1);
        burst(KAFKA, 50, 0);
        assertThat(ratios()).contains("| netty | 2000 | 20.00 | under 1000 | met |");
        assertThat(Report.medians(results, Area.TIMERS, List.of(NETTY, KAFKA))).contains("50 (early: excluded)");
    }

    @Test
    void millpondMissesIfItIsEarly() {
        burst(MILLPOND, 100, 1);
        assertThat(ratios()).contains("MISSED (fired early)");
    }

    @Test
    void withoutPeersOnlyAnAbsoluteTargetIsJudged() {
        time(Workload.EXECUTE_1, MILLPOND, 20);
        burst(MILLPOND, 1000, 0);
        assertThat(ratios()).contains("| 20 | - | - | - | 2 | - |", "| under 1000 | MISSED |");
    }

    @Test
    void virtualThreadsGetARowOfTheirOwnOnTheBlockingBurst() {
        results.add(Workload.BLOCK_BURST, MILLPOND, Map.of(Metric.ELAPSED, 200.0));
        results.add(Workload.BLOCK_BURST, Contender.CACHED, Map.of(Metric.ELAPSED, 180.0));
        results.add(Workload.BLOCK_BURST, Contender.VIRTUAL, Map.of(Metric.ELAPSED, 50.0));
        assertThat(ratios()).contains("| cached | 180 | 0.90 | 0.8 | met |", "| virtual | 50 | 0.25 | none | - |");
    }

    @Test
    void threadsAreHeldAgainstTheFastestPeerNotTheSmallest() {
        phases(MILLPOND, 3000, 100, 20);
        phases(Contender.FIXED_64, 3300, 64, 60);
        phases(Contender.FIXED_200, 3100, 200, 180);
        phases(Contender.FIXED_500, 3200, 500, 400);
        assertThat(ratios())
                .contains(
                        "| mean live threads | 100 | fixed-200 | 200 | 2.00 | 4 | MISSED |",
                        "| mean busy threads | 20 | fixed-200 | 180 | 9.00 | 4 | met |");
    }

    private void phases(Contender contender, double millis, double live, double busy) {
        results.add(
                Workload.PHASES,
                contender,
                Map.of(Metric.ELAPSED, millis, Metric.LIVE_THREADS, live, Metric.BUSY_THREADS, busy));
    }

    private void time(Workload workload, Contender contender, double... rounds) {
        for (double figure : rounds) {
            results.add(workload, contender, Map.of(Metric.TIME, figure));
        }
    }

    private void burst(Contender contender, double p99, double early) {
        results.add(Workload.FIRE_BURST, contender, Map.of(Metric.P99_LATENESS, p99, Metric.FIRED_EARLY, early));
    }

    private String ratios() {
        return Report.ratios(results).replaceAll(" +", " ");
    }
}
