/** Answers the API server's calls to the bundles' admission and conversion webhooks. */
@NullMarked
package dev.hotloop.runtime.internal.webhook;

import org.jspecify.annotations.NullMarked;
