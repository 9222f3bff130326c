package dev.hotloop.runtime;

import tools.jackson.databind.JsonNode;

/**
 * One entry of an object's {@code managedFields}.
 *
 * @param operation {@code Apply} or {@code Update}
 * @param subresource {@code status}, or empty
 * @param fields in the server's form, such as <code>{"f:spec":{"f:size":{}}}</code>
 */
public record FieldOwner(String manager, String operation, String subresource, JsonNode fields) {}
