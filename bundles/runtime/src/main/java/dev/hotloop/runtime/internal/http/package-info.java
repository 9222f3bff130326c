/** From a kubeconfig to requests and replies. Knows nothing of kcp. */
@NullMarked
package dev.hotloop.runtime.internal.http;

import org.jspecify.annotations.NullMarked;
