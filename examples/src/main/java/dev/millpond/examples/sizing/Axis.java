package dev.millpond.examples.sizing;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** Maps the values from 0 to {@code max}, which is positive, onto the pixels between two ends. */
record Axis(double max, int zeroPixel, int maxPixel) {
    private static final int MOST_STEPS = 6;

    double pixel(double value) {
        return zeroPixel + (maxPixel - zeroPixel) * value / max;
    }

    /** Multiples of 1, 2 or 5 times a power of ten. They are decimals so that they print exactly. */
    List<BigDecimal> ticks() {
        double least = max / MOST_STEPS;
        int exponent = (int) Math.floor(Math.log10(least));
        BigDecimal step = Stream.of(1, 2, 5, 10)
                .map(digits -> BigDecimal.valueOf(digits).scaleByPowerOfTen(exponent))
                .filter(candidate -> candidate.doubleValue() >= least)
                .findFirst()
                .orElseThrow();
        return Stream.iterate(BigDecimal.ZERO, tick -> tick.doubleValue() <= max, step::add)
                .map(BigDecimal::stripTrailingZeros)
                .toList();
    }
}
