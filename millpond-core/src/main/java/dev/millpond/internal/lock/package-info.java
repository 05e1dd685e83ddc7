/** The lock of the wheels and the groups. */
@NullMarked
package dev.millpond.internal.lock;

import org.jspecify.annotations.NullMarked;
