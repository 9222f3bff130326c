package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.HostProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@link ClusterConfig}, checked and parsed. Texts may still hold {@code {key}}. */
public record ClusterSettings(
        String hostWorkspace,
        Plugins.Mode demand,
        Plugins.Mode probe,
        Set<Member> members,
        String unitPrefix,
        List<Entry> exec,
        List<Entry> argv,
        List<Entry> env,
        String baoListen,
        Join join,
        Nodes nodes,
        Duration poll,
        Duration init,
        Duration resync,
        Duration grace,
        Retries teardown) {

    /** One value of a setting that is given per member. */
    record Entry(Member member, String value) {}

    /** What a rented machine needs to join. */
    record Join(int port, String address, String tokenFile, String passwordFile, String caFile) {}

    record Nodes(
            int max,
            Duration hold,
            Duration release,
            Duration backoff,
            Duration backoffMax,
            Duration deny,
            Duration retry) {}

    record Retries(Duration first, Duration max, Duration blockedAfter, int blockedAttempts) {}

    /** @throws IllegalArgumentException with one line that names the setting and what to write */
    public static ClusterSettings of(ClusterConfig config) {
        String host = config.hostWorkspace().trim();
        if (!host.matches("[a-z0-9-]+(:[a-z0-9-]+)*")) {
            throw wrong("hostWorkspace", "'" + host + "' is not a workspace path. Write one such as root:hosts.");
        }
        List<Entry> env = entries("env", config.env());
        for (Entry entry : env) {
            if (entry.value().indexOf('=') < 1) {
                throw wrong("env", "an entry of " + entry.member() + " has no name. Write MEMBER=NAME=VALUE.");
            }
        }
        return new ClusterSettings(
                host,
                mode("demand", config.demand()),
                mode("probe", config.probe()),
                members(config.members()),
                config.unitPrefix().trim(),
                entries("exec", config.exec()),
                processOnly("argv", entries("argv", config.argv())),
                processOnly("env", env),
                config.baoListen().trim(),
                new Join(
                        config.apiserverPort(),
                        config.advertiseAddress(),
                        config.tokenFile(),
                        config.nodePasswordFile(),
                        config.serverCAFile()),
                new Nodes(
                        atLeast(0, "maxNodes", config.maxNodes()),
                        seconds(0, "holdSeconds", config.holdSeconds()),
                        seconds(1, "releaseSeconds", config.releaseSeconds()),
                        seconds(1, "backoffSeconds", config.backoffSeconds()),
                        seconds(1, "backoffMaxSeconds", config.backoffMaxSeconds()),
                        seconds(0, "denySeconds", config.denySeconds()),
                        seconds(1, "scalingRetrySeconds", config.scalingRetrySeconds())),
                seconds(1, "pollSeconds", config.pollSeconds()),
                seconds(1, "initSeconds", config.initSeconds()),
                seconds(0, "resyncSeconds", config.resyncSeconds()),
                seconds(0, "graceSeconds", config.graceSeconds()),
                new Retries(
                        seconds(1, "teardownRetrySeconds", config.teardownRetrySeconds()),
                        seconds(1, "teardownRetryMaxSeconds", config.teardownRetryMaxSeconds()),
                        seconds(0, "blockedSeconds", config.blockedSeconds()),
                        atLeast(1, "blockedAttempts", config.blockedAttempts())));
    }

    String exec(Member member, String key) {
        List<String> given = valuesOf(exec, member, key);
        return given.isEmpty() ? member.program() : given.get(given.size() - 1);
    }

    List<String> argv(Member member, String key) {
        return valuesOf(argv, member, key);
    }

    List<HostProcess.Env> env(Member member, String key) {
        return valuesOf(env, member, key).stream()
                .map(pair -> pair.split("=", 2))
                .map(pair -> new HostProcess.Env(pair[0], pair[1]))
                .toList();
    }

    static String fill(String text, String key) {
        return text.replace("{key}", key);
    }

    private static List<String> valuesOf(List<Entry> entries, Member member, String key) {
        return entries.stream()
                .filter(entry -> entry.member() == member)
                .map(entry -> fill(entry.value(), key))
                .toList();
    }

    private static Plugins.Mode mode(String setting, String text) {
        return Arrays.stream(Plugins.Mode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(text.trim()))
                .findFirst()
                .orElseThrow(() -> wrong(setting, "'" + text + "' is not known. Write auto, required or default."));
    }

    private static Set<Member> members(String[] names) {
        Set<Member> members = EnumSet.noneOf(Member.class);
        given(names).forEach(name -> members.add(member("members", name)));
        if (members.isEmpty()) {
            throw wrong("members", "it is empty. Choose from " + Arrays.toString(Member.values()) + ".");
        }
        for (Member member : members) {
            if (!members.containsAll(member.needs())) {
                throw wrong("members", member + " needs " + member.needs() + ". Add what is missing.");
            }
        }
        return Set.copyOf(members);
    }

    private static List<Entry> entries(String setting, String[] texts) {
        List<Entry> entries = new ArrayList<>();
        for (String text : given(texts)) {
            String[] parts = text.split("=", 2);
            if (parts.length < 2) {
                throw wrong(setting, "'" + text + "' names no member. Start each entry with MEMBER=.");
            }
            entries.add(new Entry(member(setting, parts[0]), parts[1]));
        }
        return List.copyOf(entries);
    }

    private static List<Entry> processOnly(String setting, List<Entry> entries) {
        if (entries.stream().anyMatch(entry -> entry.member() == Member.BAO)) {
            throw wrong(setting, "bao is an OpenBaoServer, which takes only exec and baoListen. Remove its entries.");
        }
        return entries;
    }

    /** DS gives null for an array that is not set and whose default is empty. */
    private static List<String> given(String @Nullable [] texts) {
        return texts == null
                ? List.of()
                : Arrays.stream(texts).filter(text -> !text.isBlank()).toList();
    }

    private static Member member(String setting, String name) {
        return Member.named(name.trim())
                .orElseThrow(() -> wrong(
                        setting, "'" + name + "' is no member. Choose from " + Arrays.toString(Member.values()) + "."));
    }

    private static Duration seconds(int least, String setting, int value) {
        return Duration.ofSeconds(atLeast(least, setting, value));
    }

    private static int atLeast(int least, String setting, int value) {
        if (value < least) {
            throw wrong(setting, value + " is too small. Write " + least + " or more.");
        }
        return value;
    }

    private static IllegalArgumentException wrong(String setting, String problem) {
        return new IllegalArgumentException("Setting " + setting + " of " + ClusterConfig.PID + ": " + problem);
    }
}
