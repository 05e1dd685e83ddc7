package dev.millpond;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A pool's posted jobs by id. A job is here from before it can start until it has ended and its code has returned. */
final class Posts {
    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, FullJob<?>> jobs = new ConcurrentHashMap<>();

    long nextId() {
        return lastId.incrementAndGet();
    }

    void add(FullJob<?> job) {
        jobs.put(job.id, job);
    }

    void remove(FullJob<?> job) {
        jobs.remove(job.id);
    }

    /** Returns the job with an id, if it is in the group or below it. */
    @Nullable
    Job<?> find(Group group, long id) {
        FullJob<?> job = jobs.get(id);
        return job != null && job.belongsTo(group) ? job : null;
    }
}
