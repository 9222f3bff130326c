/** Where workspaces come from: the endpoints of exports on kcp, or one plain cluster. */
@NullMarked
package dev.hotloop.runtime.internal.topology;

import org.jspecify.annotations.NullMarked;
