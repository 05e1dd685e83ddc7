package dev.millpond.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.internal.worker.Idlers.Errand;
import org.junit.jupiter.api.Test;

class IdlersTest {
    private Headcount headcount;
    private Idlers idlers;

    @Test
    void callsGoToTheLatestParkedThenTheKeeperThenAVacancy() {
        start(3, 4, 4);
        Sleeper keeper = hireAndPark();
        Sleeper earlier = hireAndPark();
        Sleeper latest = hireAndPark();
        assertThat(idlers.keeper()).isSameAs(keeper);

        for (Sleeper next : new Sleeper[] {latest, earlier, keeper}) {
            assertThat(next.called).isFalse();
            assertThat(idlers.call()).isEqualTo(Errand.NONE);
            assertThat(next.called).isTrue();
            assertThat(idlers.needsCall()).as("while it searches").isFalse();
            idlers.stopSearching();
        }
        assertThat(idlers.isExhausted()).isFalse();
        hireAndKeepBusy();
        assertThat(idlers.needsCall()).as("at the maximum").isFalse();
        assertThat(idlers.isExhausted()).isTrue();
    }

    @Test
    void neitherTheMinimumNorACalledWorkerRetires() {
        start(1, 1, 1);
        Sleeper sleeper = hireAndPark();
        assertThat(idlers.retire(sleeper, Limits::min)).isFalse();

        idlers.call();
        assertThat(idlers.retire(sleeper, limits -> 0)).isFalse();
        assertThat(headcount.workers()).isOne();
    }

    @Test
    void aFailedHireHidesTheVacanciesUntilHiringResumes() {
        start(0, 2, 2);
        assertThat(idlers.call()).isEqualTo(Errand.HIRE);

        idlers.change(Headcount.ABANDON_HIRE);
        assertThat(headcount.workers()).isZero();
        assertThat(idlers.needsCall()).isFalse();

        idlers.change(Headcount.RESUME_HIRING);
        assertThat(idlers.needsCall()).isTrue();
    }

    @Test
    void atTheTargetTheSupervisorIsCalledOnceAndNobodyElse() {
        start(0, 8, 1);
        hireAndKeepBusy();

        assertThat(idlers.call()).isEqualTo(Errand.WAKE_SUPERVISOR);
        assertThat(idlers.needsCall()).isFalse();

        idlers.change(count -> count.setTarget(2));
        hireAndKeepBusy();
        assertThat(idlers.needsCall()).isFalse();

        idlers.change(count -> count.setTarget(1));
        assertThat(idlers.excess()).isOne();
        idlers.change(Headcount.STOP_SIZING);
        assertThat(idlers.call()).isEqualTo(Errand.WAKE_SUPERVISOR);
    }

    @Test
    void roomForBlockedWorkersGoesWithThemOnceSizingRests() {
        start(0, 8, 1);
        idlers.change(count -> count.setTarget(8));
        for (int hired = 0; hired < 4; hired++) {
            hireAndKeepBusy();
        }
        for (int parked = 0; parked < 4; parked++) {
            idlers.park(new Sleeper(Clock.SYSTEM));
        }
        assertThat(idlers.excess()).as("room for the base alone").isEqualTo(-1);
    }

    private void start(int min, int max, int parallelism) {
        headcount = new Headcount(new Limits(min, max), parallelism);
        idlers = new Idlers(headcount);
    }

    private void hireAndKeepBusy() {
        assertThat(idlers.call()).isEqualTo(Errand.HIRE);
        idlers.arrive();
        idlers.stopSearching();
    }

    private Sleeper hireAndPark() {
        Sleeper sleeper = new Sleeper(Clock.SYSTEM);
        assertThat(idlers.hireForMinimum()).isTrue();
        idlers.arrive();
        idlers.park(sleeper);
        idlers.stopSearching();
        return sleeper;
    }
}
