package dev.hotloop.connection;

import io.fabric8.kubernetes.client.utils.IpAddressMatcher;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Chooses the proxy for an https URL as kubectl does: the kubeconfig's {@code proxy-url}, else {@code HTTPS_PROXY} unless
 * the host is this machine or in {@code NO_PROXY}. If neither is set, the JVM's settings apply. What is absent is empty.
 */
public record Proxies(String proxyUrl, String httpsProxy, String noProxy) {
    private static final String ADDRESS = "\\d{1,3}(\\.\\d{1,3}){3}|[0-9a-f.]*:[0-9a-f.]*:[0-9a-f:.]*";
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");

    static Proxies of(String proxyUrl, Map<String, String> environment) {
        return new Proxies(proxyUrl, variable(environment, "HTTPS_PROXY"), variable(environment, "NO_PROXY"));
    }

    /** Empty if it is not the URL of a proxy that can be used. */
    static Optional<URI> parse(String url) {
        try {
            return Optional.of(new URI(url))
                    .filter(uri -> uri.getHost() != null
                            && String.valueOf(uri.getScheme()).matches("https?|socks5h?"));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** Empty for a direct connection. */
    Optional<URI> select(URI server) throws IOException {
        if (!server.getScheme().equals("https")) {
            return Optional.empty();
        }
        if (!proxyUrl.isEmpty()) {
            return parse(proxyUrl);
        }
        if (httpsProxy.isEmpty()) {
            return ProxySelector.getDefault().select(server).stream()
                    .filter(proxy -> proxy.type() == Proxy.Type.HTTP)
                    .map(proxy -> (InetSocketAddress) proxy.address())
                    .map(address -> address.getHostString().replaceAll(".*:.*", "[$0]") + ":" + address.getPort())
                    .flatMap(authority -> parse("http://" + authority).stream())
                    .findFirst();
        }
        if (Access.isLoopback(server.getHost())
                || Arrays.stream(noProxy.toLowerCase(Locale.ROOT).split(","))
                        .anyMatch(entry -> exempts(entry.strip(), server))) {
            return Optional.empty();
        }
        return Optional.of(parse(httpsProxy.contains("://") ? httpsProxy : "http://" + httpsProxy)
                .orElseThrow(
                        () -> new Tunnel.ProxyException("HTTPS_PROXY is no http, https or socks5 URL. Correct it.")));
    }

    /** An entry is {@code *}, an address, a CIDR range or a domain. A leading dot limits a domain to its subdomains. */
    private static boolean exempts(String entry, URI server) {
        Matcher withPort = WITH_PORT.matcher(entry);
        boolean hasPort = withPort.matches();
        if (hasPort && Integer.parseInt(withPort.group(2)) != Access.port(server)) {
            return false;
        }
        String name = (hasPort ? withPort.group(1) : entry).replaceAll("[\\[\\]]|^\\*(?=\\.)", "");
        String host = Access.host(server).toLowerCase(Locale.ROOT);
        if (name.matches("(" + ADDRESS + ")(/\\d{1,3})?")) {
            try {
                return host.matches(ADDRESS) && new IpAddressMatcher(name).matches(host);
            } catch (IndexOutOfBoundsException maskTooLong) {
                return false;
            }
        }
        return name.equals("*")
                || host.equals(name)
                || (!name.isEmpty() && host.endsWith(name.startsWith(".") ? name : "." + name));
    }

    private static String variable(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "").strip();
        return value.isEmpty()
                ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "").strip()
                : value;
    }

    /** Leaves the URLs out, since they may hold a password. */
    @Override
    public String toString() {
        return "Proxies";
    }
}
