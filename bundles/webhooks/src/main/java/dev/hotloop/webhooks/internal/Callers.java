package dev.hotloop.webhooks.internal;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The addresses that may connect. A review names its own workspace, so whoever can send one can have a validator read in
 * any tenant.
 *
 * @param ranges if empty, all may
 */
record Callers(List<Range> ranges) {
    private static final Pattern CIDR = Pattern.compile(
            "((?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)|\\p{XDigit}*:[\\p{XDigit}:]*)"
                    + "(?:/(\\d{1,3}))?");

    record Range(InetAddress base, int hostBits) {
        boolean has(InetAddress address) {
            return address.getAddress().length == base.getAddress().length
                    && networkOf(address).equals(networkOf(base));
        }

        private BigInteger networkOf(InetAddress address) {
            return new BigInteger(1, address.getAddress()).shiftRight(hostBits);
        }
    }

    static Callers of(List<String> entries) throws SetupException {
        List<Range> ranges = new ArrayList<>();
        for (String entry : entries) {
            if (!entry.isBlank()) {
                ranges.add(range(entry.strip()));
            }
        }
        return new Callers(List.copyOf(ranges));
    }

    private static Range range(String text) throws SetupException {
        Matcher parts = CIDR.matcher(text);
        try {
            if (parts.matches()) {
                InetAddress base = InetAddress.getByName(parts.group(1));
                int bits = base.getAddress().length * Byte.SIZE;
                int prefix = parts.group(2) == null ? bits : Integer.parseInt(parts.group(2));
                if (prefix <= bits) {
                    return new Range(base, bits - prefix);
                }
            }
        } catch (UnknownHostException e) {
            // Refused below.
        }
        throw new SetupException(
                "'" + text + "' is no IP address, and no range such as 10.0.0.0/24. Correct callers in "
                        + WebhooksConfig.FILE + ".");
    }

    boolean allow(InetAddress address) {
        return ranges.isEmpty() || ranges.stream().anyMatch(range -> range.has(address));
    }
}
