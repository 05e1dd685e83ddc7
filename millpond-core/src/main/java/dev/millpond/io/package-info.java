/** Callbacks for the JDK's asynchronous channels. Start at {@link dev.millpond.io.Io}. */
@NullMarked
package dev.millpond.io;

import org.jspecify.annotations.NullMarked;
