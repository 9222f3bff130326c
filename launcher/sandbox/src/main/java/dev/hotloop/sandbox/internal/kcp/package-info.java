/** The backend that runs the real kcp. */
@NullMarked
package dev.hotloop.sandbox.internal.kcp;

import org.jspecify.annotations.NullMarked;
