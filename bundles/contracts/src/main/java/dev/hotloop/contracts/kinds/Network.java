package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hotloop.runtime.schema.KeyedBy;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Where a deployment finds the services of its market network.
 *
 * @param plcDirectoryUrl The PLC directory. The identity mode localRepo needs it.
 * @param ingressProxyHost The address of the ingress through which the components are exposed.
 */
public record Network(
        String plcDirectoryUrl,
        String ingressProxyHost,
        String qrOrigin,
        @KeyedBy("name") List<Host> hosts,
        @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
        implements NetworkWithers {
    public Network {
        hosts = List.copyOf(hosts);
        other = Copies.ofTrees(other);
    }

    public static Network of(String plcDirectoryUrl, String ingressProxyHost, String qrOrigin) {
        return NetworkWithers.empty()
                .withPlcDirectoryUrl(plcDirectoryUrl)
                .withIngressProxyHost(ingressProxyHost)
                .withQrOrigin(qrOrigin);
    }

    public record Host(String name, String address) implements NetworkHostWithers {}
}
