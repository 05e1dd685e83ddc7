/** The lock-free task queue. Data structures only: no threads, no clock and no API types. */
@NullMarked
package dev.millpond.internal.queue;

import org.jspecify.annotations.NullMarked;
