package dev.hotloop.contracts.market;

import dev.hotloop.runtime.Resource;

/**
 * The latest known state of one object.
 *
 * @param workspace the path of the object's workspace
 * @param object a private copy; if the object is gone, as it was last seen
 */
public record Change<T extends Resource>(String workspace, T object, boolean gone) {}
