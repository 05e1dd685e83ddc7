package dev.millpond;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.millpond.internal.queue.Lane;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** What a lane promises about memory. */
public final class LanePublication {
    private LanePublication() {}

    @JCStressTest
    @Outcome(id = "-1", expect = ACCEPTABLE, desc = "Not offered yet")
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "Taken whole")
    @Outcome(expect = FORBIDDEN, desc = "Taken without what was written before the offer")
    @State
    public static class OfferToPoll {
        private final Lane lane = new Lane(2, slots -> true);

        @Actor
        public void offer() {
            lane.offer(Parcel.packed());
        }

        @Actor
        public void poll(I_Result result) {
            result.r1 = Parcel.open(lane.poll(new Lane.Taker()));
        }
    }

    /** The wake protocol rests on this, and a model checker that only interleaves threads cannot see it break. */
    @JCStressTest
    @Outcome(id = "false, false", expect = FORBIDDEN, desc = "Each missed the other: a lost wake-up")
    @Outcome(expect = ACCEPTABLE, desc = "One saw the other")
    @State
    public static class OfferAgainstParking {
        private final Lane lane = new Lane(2, slots -> true);
        private final Runnable task = new Parcel();
        private volatile boolean parking;

        public OfferAgainstParking() {
            // Leaves a chunk with room, so that the offer below has no fence but its own.
            lane.offer(task);
            lane.poll(new Lane.Taker());
        }

        @Actor
        public void submitter(ZZ_Result result) {
            lane.offer(task);
            result.r1 = parking;
        }

        @Actor
        public void worker(ZZ_Result result) {
            parking = true;
            result.r2 = !lane.isEmpty();
        }
    }
}
