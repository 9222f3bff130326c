/**
 * What a kind's schema says beyond its Java types.
 *
 * <p>The types say most of it. A record component is required unless it is {@code @Nullable}, a list
 * or a map. A {@code JsonNode} takes any JSON value, and a map marked {@code @JsonAnyGetter} and
 * {@code @JsonAnySetter} keeps the fields that the record does not declare.
 *
 * <p>A record must read whatever its schema admits. So state its rules with these annotations, and not by throwing in its
 * constructor.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.hotloop.runtime.schema;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
