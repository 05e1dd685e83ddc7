/** Many calls in flight over a few connections, each with a time-out. Start at {@link RpcClient}. */
@NullMarked
package dev.millpond.examples.rpc;

import org.jspecify.annotations.NullMarked;
