package dev.millpond;

/** One callback that can be submitted any number of times, from {@link Group#work}. */
public sealed interface Work extends CallbackSource permits WorkSource {
    /**
     * Queues one run of the callback, which may overlap others. It never blocks, is not refused by a full group, and unless the
     * group has a {@link ContextHook}, takes no memory however many runs are pending.
     */
    void submit();
}
