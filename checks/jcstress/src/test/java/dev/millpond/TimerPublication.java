package dev.millpond;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.millpond.internal.timer.Timers;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** What the timers promise about memory. */
public final class TimerPublication {
    private TimerPublication() {}

    @JCStressTest
    @Outcome(id = "-1", expect = ACCEPTABLE, desc = "Not armed yet")
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "Expired whole")
    @Outcome(expect = FORBIDDEN, desc = "Expired without what was written before the arming")
    @State
    public static class ArmToExpire {
        private final Timers timers = new Timers(1, 2, count -> true);

        @Actor
        public void arm() {
            timers.arm(Parcel.packed(), 0, Timers.Claim.NEW);
        }

        @Actor
        public void expire(I_Result result) {
            result.r1 = -1;
            timers.expire(0, due -> result.r1 = Parcel.open(due));
        }
    }

    /** The timer hand-over rests on this. */
    @JCStressTest
    @Outcome(id = "false, false", expect = FORBIDDEN, desc = "Each missed the other: an unwatched timer")
    @Outcome(expect = ACCEPTABLE, desc = "One saw the other")
    @State
    public static class ArmAgainstTheKeeperLeaving {
        private final Timers timers = new Timers(1, 2, count -> true);
        private volatile boolean left;

        @Actor
        public void armer(ZZ_Result result) {
            timers.arm(new Parcel(), 0, Timers.Claim.NEW);
            result.r1 = left;
        }

        @Actor
        public void keeper(ZZ_Result result) {
            left = true;
            result.r2 = !timers.isEmpty() && timers.attention() == 0;
        }
    }
}
