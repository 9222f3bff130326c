/**
 * The socialweb.computer kinds, as immutable records. Their schemas are generated from them.
 *
 * <p>Every record has a {@code with} method for each field. Start from {@code EMPTY}, from {@code of}, which takes the
 * required fields, or from an object that was read. Lists and maps are never null. A kind also has
 * {@code specOrEmpty} and {@code statusOrEmpty}.
 *
 * <p>A field with a fixed set of values is a string with constants beside it, so that a value from a newer schema is
 * read and written back unchanged. A {@code JsonNode} field belongs to other controllers and is only carried through, as
 * are the undeclared fields in a map named {@code other}. A record copies the trees that it is given; do not change
 * those that it hands out.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.hotloop.contracts.kinds;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
