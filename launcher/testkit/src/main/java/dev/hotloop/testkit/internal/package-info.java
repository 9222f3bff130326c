/**
 * The in-memory API server behind {@link dev.hotloop.testkit.FakeHost}. It is not API, and uses the runtime's internals,
 * with which it is always shipped.
 */
@NullMarked
package dev.hotloop.testkit.internal;

import org.jspecify.annotations.NullMarked;
