/**
 * Metrics, probes and the status page. {@link dev.hotloop.observability.internal.Recorder} counts what the runtime
 * does. Everything else is worked out when someone asks, so a host that nobody watches loads neither the Prometheus
 * client nor a JSON mapper.
 */
@NullMarked
package dev.hotloop.observability.internal;

import org.jspecify.annotations.NullMarked;
