package dev.millpond.bench.workload;

import dev.millpond.bench.contender.Contender;

/**
 * The settings of one measurement.
 *
 * @param scale multiplies the workload's sizes
 * @param seconds how long a throughput workload is measured
 * @param work calibrated once for the whole run, so that every contender computes the same amount
 */
public record Trial(Contender contender, double scale, double seconds, Work work) {
    int scaled(int size) {
        return Math.toIntExact(Math.max(1, Math.round(size * scale)));
    }
}
