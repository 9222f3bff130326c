/** A local control plane for the demo and for tests. Start at {@link dev.hotloop.sandbox.Sandbox}. */
@NullMarked
package dev.hotloop.sandbox;

import org.jspecify.annotations.NullMarked;
