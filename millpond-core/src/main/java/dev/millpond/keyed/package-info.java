/**
 * Tasks and replies by key: {@link dev.millpond.keyed.KeyedQueue} for one task per key, {@link dev.millpond.keyed.KeyedExecutor} for order
 * per key, and {@link dev.millpond.keyed.Replies} for replies awaited by key.
 *
 * <p>Keys are not null, are compared by {@code equals}, and must not change while they are in use. Their methods are called only by the
 * calls that take a key, and what {@code hashCode} or {@code equals} throws comes out of that call, which has then changed nothing. Keys
 * whose hashes collide cost logarithmic time if they are of one {@link java.lang.Comparable} class, in which equal keys must compare as zero.
 * Otherwise they cost linear time.
 */
@NullMarked
package dev.millpond.keyed;

import org.jspecify.annotations.NullMarked;
