/** Groups: rules and a lifetime for a set of tasks, on threads that are borrowed a turn at a time. Start at {@link Node}. */
@NullMarked
package dev.millpond.internal.group;

import org.jspecify.annotations.NullMarked;
