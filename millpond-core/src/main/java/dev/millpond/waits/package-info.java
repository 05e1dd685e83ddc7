/** Callbacks for events, permits, stages, processes, channels and directories. Start at {@link dev.millpond.waits.Watch}. */
@NullMarked
package dev.millpond.waits;

import org.jspecify.annotations.NullMarked;
