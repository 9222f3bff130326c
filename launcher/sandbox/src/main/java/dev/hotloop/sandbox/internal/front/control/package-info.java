/** What kcp's controllers do: workspaces come and go, exports are bound, endpoints are published. */
@NullMarked
package dev.hotloop.sandbox.internal.front.control;

import org.jspecify.annotations.NullMarked;
