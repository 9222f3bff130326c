/** Blocking HTTP/1.1 over TLS, both ways, with streams that end as soon as either side leaves. */
@NullMarked
package dev.hotloop.sandbox.internal.http;

import org.jspecify.annotations.NullMarked;
