/** One pool for tasks and timers. Start at {@link dev.millpond.Pool}. */
@NullMarked
package dev.millpond;

import org.jspecify.annotations.NullMarked;
