package dev.millpond.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IdlersTest {
    @Test
    void callsGoToTheLatestParkedThenTheKeeperThenAVacancy() {
        Idlers idlers = new Idlers(3, 4);
        Sleeper keeper = park(idlers);
        Sleeper earlier = park(idlers);
        Sleeper latest = park(idlers);
        assertThat(idlers.keeper()).isSameAs(keeper);

        for (Sleeper next : new Sleeper[] {latest, earlier, keeper}) {
            assertThat(next.called).isFalse();
            assertThat(idlers.call()).isFalse();
            assertThat(next.called).isTrue();
            assertThat(idlers.needsCall()).as("while it searches").isFalse();
            idlers.stopSearching();
        }
        assertThat(idlers.call()).isTrue();
        idlers.arrive();
        idlers.stopSearching();
        assertThat(idlers.needsCall()).as("at the maximum").isFalse();
    }

    @Test
    void neitherTheMinimumNorACalledWorkerRetires() {
        Idlers idlers = new Idlers(1, 1);
        Sleeper sleeper = park(idlers);
        assertThat(idlers.retire(sleeper, true)).isFalse();

        idlers.call();
        assertThat(idlers.retire(sleeper, false)).isFalse();
        assertThat(idlers.workers()).isOne();
    }

    @Test
    void aFailedHireHidesTheVacanciesUntilHiringResumes() {
        Idlers idlers = new Idlers(0, 2);
        assertThat(idlers.call()).isTrue();

        idlers.abandonHire();
        assertThat(idlers.workers()).isZero();
        assertThat(idlers.needsCall()).isFalse();

        idlers.resumeHiring();
        assertThat(idlers.needsCall()).isTrue();
    }

    private static Sleeper park(Idlers idlers) {
        Sleeper sleeper = new Sleeper(Clock.SYSTEM);
        idlers.arrive();
        idlers.park(sleeper);
        idlers.stopSearching();
        return sleeper;
    }
}
