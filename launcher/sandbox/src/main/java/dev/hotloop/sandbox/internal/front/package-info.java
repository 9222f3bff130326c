/** The workspace front: kcp's URLs, refusals and discovery, over one ordinary Kubernetes API server. */
@NullMarked
package dev.hotloop.sandbox.internal.front;

import org.jspecify.annotations.NullMarked;
