package dev.millpond.internal.queue;

/** Chooses among three priorities: the highest that waits, except that a lower one gets one start in 64. Not thread-safe. */
public final class Ranking {
    public static final int HIGH = 0;
    public static final int NORMAL = 1;
    public static final int LOW = 2;
    public static final int RANKS = 3;

    private static final int MOST_PASSED_OVER = 63;

    /** How many starts each rank has waited through. */
    private final int[] passedOver = new int[RANKS];

    private int passing;
    private int allowance;

    public Ranking() {}

    /** Returns the rank to serve, given a bit for each that waits. */
    public int pick(int waiting) {
        int chosen = Integer.numberOfTrailingZeros(waiting);
        allowance = Integer.MAX_VALUE;
        for (int rank = chosen + 1; rank < RANKS; rank++) {
            if ((waiting & (1 << rank)) == 0) {
                passedOver[rank] = 0;
            } else if (passedOver[rank] < MOST_PASSED_OVER) {
                allowance = Math.min(allowance, MOST_PASSED_OVER - passedOver[rank]);
            } else {
                chosen = rank;
                allowance = 1;
                break;
            }
        }
        passedOver[chosen] = 0;
        passing = waiting & ~(1 << chosen);
        return chosen;
    }

    /** Returns how many starts the rank just picked may have before the next pick. */
    public int allowance() {
        return allowance;
    }

    /** Counts the starts that the rank just picked has had. */
    public void started(int starts) {
        for (int rank = NORMAL; rank < RANKS && passing != 0; rank++) {
            passedOver[rank] += (passing & (1 << rank)) == 0 ? 0 : starts;
        }
        passing = 0;
    }
}
