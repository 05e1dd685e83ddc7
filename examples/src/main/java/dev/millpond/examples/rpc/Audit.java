package dev.millpond.examples.rpc;

import static dev.millpond.examples.rpc.Call.End.ANSWERED;
import static dev.millpond.examples.rpc.Call.End.DISCONNECTED;
import static dev.millpond.examples.rpc.Call.End.TIMED_OUT;
import static dev.millpond.examples.rpc.Call.End.WRONGLY;

import dev.millpond.examples.Report;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Compares how the calls ended with what the clients did, once every connection has ended. On a slow machine any call may time out before
 * its reply or the hang-up, so the checks allow for that.
 */
record Audit(List<Call> calls, List<RpcClient> clients, RpcClient dropped) {
    void print(Report report) {
        long answered = count(call -> call.ended(ANSWERED));
        long timedOut = count(call -> call.ended(TIMED_OUT));
        long disconnected = count(call -> call.ended(DISCONNECTED));
        report.show(
                "calls",
                String.format(
                        Locale.ROOT,
                        "%,d answered, %,d timed out, %,d failed by the dropped connection",
                        answered,
                        timedOut,
                        disconnected));
        report.checkEqual("answered + timed out + failed = calls", answered + timedOut + disconnected, calls.size());
        report.checkEqual("wrong results, early time-outs and other failures", count(call -> call.ended(WRONGLY)), 0);
        report.checkEqual("replies matched = calls answered", sum(client -> client.matched.sum()), answered);
        report.checkEqual("calls that the one hang-up ended = calls failed", dropped.ended.join(), disconnected);
        report.checkEqual(
                "late calls timed out = late calls",
                countOnSoundConnections(call -> RpcExample.isLate(call.argument()) && call.ended(TIMED_OUT)),
                countOnSoundConnections(call -> RpcExample.isLate(call.argument())));
        report.checkEqual(
                "replies unmatched = time-outs on the other connections",
                sum(client -> client.unmatched.sum()),
                countOnSoundConnections(call -> call.ended(TIMED_OUT)));
    }

    private long countOnSoundConnections(Predicate<Call> matches) {
        return count(call -> call.client() != dropped && matches.test(call));
    }

    private long count(Predicate<Call> matches) {
        return calls.stream().filter(matches).count();
    }

    private long sum(ToLongFunction<RpcClient> figure) {
        return clients.stream().mapToLong(figure).sum();
    }
}
