/** A server made of I/O objects, alarms and a watch, and ended by one close. Start at {@link EchoServer}. */
@NullMarked
package dev.millpond.examples.echo;

import org.jspecify.annotations.NullMarked;
