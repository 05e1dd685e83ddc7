/** The state machine of one task with an outcome. It reaches its pool only through {@link Host}. */
@NullMarked
package dev.millpond.internal.task;

import org.jspecify.annotations.NullMarked;
