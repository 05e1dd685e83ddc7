package dev.millpond;

import dev.millpond.internal.group.Call;
import dev.millpond.internal.group.Home;
import org.jspecify.annotations.Nullable;

/** Gives an object its group's {@link Terms}. */
final class GroupHome extends Home {
    private final Group group;

    GroupHome(Group group) {
        super(group.node);
        this.group = group;
    }

    @Override
    protected @Nullable Object capture() {
        return group.terms.capture();
    }

    @Override
    protected Runnable dress(Call call) {
        if (!group.terms.wrapsRun()) {
            return call;
        }
        FullJob<?> job = new FullJob<>(
                group, group.node, call, false, group.terms, FullJob.Audience.NOBODY, (ContextHook.Captured)
                        call.context);
        job.offering();
        return job;
    }
}
