package dev.millpond.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpinnerTest {
    private static final int WAITS = 10_000;

    @Test
    void neverSpinsOnOneProcessor() {
        assertThat(fruitlessSpins(new Spinner(1, 1))).isZero();
    }

    @Test
    void spinsThatDoNotPayGrowRareButNeverStop() {
        Spinner spinner = new Spinner(2, 0);
        long atFirst = fruitlessSpins(spinner);

        assertThat(fruitlessSpins(spinner)).isPositive().isLessThan(atFirst).isLessThan(WAITS / 20);
    }

    /** Waits many times for what never comes, and returns how many of the waits began with a spin. */
    private static long fruitlessSpins(Spinner spinner) {
        return IntStream.range(0, WAITS)
                .filter(wait -> {
                    AtomicBoolean looked = new AtomicBoolean();
                    spinner.spinUntil(looked, SpinnerTest::lookInVain, 0, 1);
                    return looked.get();
                })
                .count();
    }

    private static boolean lookInVain(AtomicBoolean looked) {
        looked.set(true);
        return false;
    }
}
