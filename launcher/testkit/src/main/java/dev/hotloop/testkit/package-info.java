/** Runs controllers in a real host against a real control plane, from JUnit. Start at {@link dev.hotloop.testkit.Hotloop}. */
@NullMarked
package dev.hotloop.testkit;

import org.jspecify.annotations.NullMarked;
