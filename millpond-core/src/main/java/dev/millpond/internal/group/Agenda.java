package dev.millpond.internal.group;

import dev.millpond.internal.timer.TimerNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A group's timers: those armed in the pool's wheels, and those that have come due, by deadline. In a loop it also holds
 * what follows from a time-out. Guarded by the group's lock.
 */
final class Agenda {
    /** User code that is not a task. */
    static final class FollowUp implements Runnable {
        private final Runnable action;

        FollowUp(Runnable action) {
            this.action = action;
        }

        @Override
        public void run() {
            action.run();
        }
    }

    private record Due(long deadline, long order, Runnable timer) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return deadline != other.deadline
                    ? Long.compare(deadline, other.deadline)
                    : Long.compare(order, other.order);
        }
    }

    private final NavigableSet<Due> due = new TreeSet<>();
    final Queue<FollowUp> followUps = new ArrayDeque<>(0);
    private @Nullable Member armed;
    private long arrivals;

    /** Whether the next turn goes to the agenda. It alternates with the submissions, so a flood of either starves neither. */
    boolean hasNextTurn = true;

    boolean isEmpty() {
        return armed == null && pending() == 0;
    }

    int pending() {
        return due.size() + followUps.size();
    }

    void arm(Member member) {
        member.whereabouts = this;
        member.next = armed;
        if (armed != null) {
            armed.previous = member;
        }
        armed = member;
    }

    boolean isArmed(Member member) {
        return member.whereabouts == this;
    }

    /** Forgets a member if it is armed, and returns whether it was. */
    boolean disarm(Member member) {
        if (!isArmed(member)) {
            return false;
        }
        if (member.previous == null) {
            armed = member.next;
        } else {
            member.previous.next = member.next;
        }
        if (member.next != null) {
            member.next.previous = member.previous;
        }
        member.previous = null;
        member.next = null;
        member.whereabouts = null;
        return true;
    }

    /** Queues a timer, and returns whether it was armed here. If this throws, nothing has changed. */
    boolean comeDue(TimerNode timer) {
        Due entry = new Due(timer.deadline(), arrivals++, timer);
        due.add(entry);
        if (!(timer instanceof Member member)) {
            return false;
        }
        boolean wasArmed = disarm(member);
        member.whereabouts = entry;
        return wasArmed;
    }

    /** Queues an alarm's call, and returns what {@link #remove} takes. */
    Object add(Call call, long dueAt) {
        Due entry = new Due(dueAt, arrivals++, call);
        due.add(entry);
        return entry;
    }

    void remove(Object entry) {
        due.remove((Due) entry);
    }

    /** Removes a member if it is due, and returns whether it was. */
    boolean removeDue(Member member) {
        if (!(member.whereabouts instanceof Due entry)) {
            return false;
        }
        member.whereabouts = null;
        return due.remove(entry);
    }

    /** Takes the next entry, but leaves a call, which its source takes. */
    @Nullable
    Runnable poll() {
        if (!followUps.isEmpty()) {
            return followUps.poll();
        }
        if (!due.isEmpty() && due.first().timer instanceof Call call) {
            return call;
        }
        Due first = due.pollFirst();
        return first == null ? null : first.timer;
    }

    @Nullable
    Runnable first(Predicate<Runnable> matches) {
        return due.stream().map(Due::timer).filter(matches).findFirst().orElse(null);
    }

    /** Removes and returns the due tasks that match. */
    List<Runnable> removeDueIf(Predicate<Runnable> matches) {
        List<Runnable> removed = new ArrayList<>();
        for (var entries = due.iterator(); entries.hasNext(); ) {
            Runnable timer = entries.next().timer;
            if (!(timer instanceof Call) && matches.test(timer)) {
                removed.add(timer);
                entries.remove();
                if (timer instanceof Member member) {
                    member.whereabouts = null;
                }
            }
        }
        return removed;
    }

    /** Forgets and returns the armed members that match, soonest first. */
    List<Member> disarmIf(Predicate<TimerNode> matches) {
        List<Member> removed = new ArrayList<>();
        for (Member member = armed; member != null; member = member.next) {
            if (matches.test(member)) {
                removed.add(member);
            }
        }
        removed.sort(TimerNode::compareDue);
        removed.forEach(this::disarm);
        return removed;
    }
}
