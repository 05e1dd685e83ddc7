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
