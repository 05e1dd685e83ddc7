package dev.millpond.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CpuShareTest {
    private static final long MS = 1_000_000;

    private final CpuShare share = new CpuShare();

    @Test
    void javaCodeAloneGivesNoVerdict() {
        share.add(MS, 0, false);
        assertThat(share.isKnown()).isFalse();
    }

    @Test
    void shortCallsWithComputingInJavaBetweenThemAreWaits() {
        for (int call = 0; call < 100; call++) {
            share.add(MS, MS, false);
            share.add(MS, MS / 20, true);
        }
        assertThat(share.isKnown()).isTrue();
        assertThat(share.isLow()).isTrue();
    }

    @Test
    void nativeCodeThatSharesItsProcessorIsComputingUntilItStops() {
        for (int turn = 0; turn < 100; turn++) {
            share.add(3 * MS, 3 * MS, true);
            share.add(3 * MS, 0, true);
        }
        assertThat(share.isLow()).isFalse();

        share.add(100 * MS, 0, true);
        assertThat(share.isLow()).isTrue();
    }
}
