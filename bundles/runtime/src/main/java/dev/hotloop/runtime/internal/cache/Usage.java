package dev.hotloop.runtime.internal.cache;

/**
 * What one workspace has in the cache, across kinds.
 *
 * @param bytes an estimate of the heap that it takes
 * @param byIdentity how many of the objects are held without their content
 */
public record Usage(int objects, long bytes, int byIdentity) {}
