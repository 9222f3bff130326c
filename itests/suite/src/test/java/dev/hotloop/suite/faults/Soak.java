package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Patience.retrying;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/**
 * Deals disturbances from shuffled decks while {@link Traffic} goes on. After each deck the traffic stops, and all must
 * come right. The seed fixes the sequences, but not how they interleave. The pauses here set the pace and the length of
 * faults; none waits for a result.
 */
final class Soak {
    static final List<String> CONTROLLERS = List.of("compose", "cluster", "marketintents", "guestcontrolplane");

    private static final double CORES = 0.5;
    private static final int LONGEST_REST_SECONDS = 12;

    /** Shorter than the third of a Lease that is kept for writes on their way, so none arrives after a take-over. */
    private static final int LONGEST_STALL_MILLIS = 4500;

    /** The server's etcd keeps deleted objects until it compacts, and has room for 2 GB. */
    private static final Duration BETWEEN_HUGE_TENANTS = Duration.ofMinutes(15);

    private static final Duration BETWEEN_SERVER_RESTARTS = Duration.ofMinutes(20);
    private static final String SCHEMAS = "/apis/apis.kcp.io/v1alpha1/apiresourceschemas";
    private static final String FIRST_SCHEMA = "v1.gadgets.faults.hotloop.dev";

    private record Card(String name, Runnable play) {}

    final List<Tenant> tenants;
    final SoakHosts hosts;
    final Traffic traffic;
    final HostileTenants hostile;

    private final Map<String, Long> counts = new ConcurrentSkipListMap<>();
    private final Hotloop hotloop;
    private final SoakPlan plan;
    private final List<Tenant> busy;
    private final List<LifeCycle> lives;
    private final long seed;
    private final Random random;
    private final Patience patience;
    private long began = System.nanoTime();
    private Duration nextHugeTenant = Duration.ZERO;
    private Duration nextServerRestart = Duration.ZERO;
    private Footprint start;
    private Footprint latest;

    /** @param lives of the real controllers. With any, this is the long form, whose deck has the slow cards too */
    Soak(Hotloop hotloop, SoakPlan plan, List<LifeCycle> lives, long seed) {
        this.hotloop = hotloop;
        this.plan = plan;
        this.lives = lives;
        this.seed = seed;
        random = new Random(seed);
        patience = new Patience(plan.patience());
        int polite = plan.quiet() + plan.busy();
        tenants = hotloop.workspaces(polite + plan.hostile()).stream()
                .map(Tenant::new)
                .toList();
        busy = tenants.subList(plan.quiet(), polite);
        hosts = new SoakHosts(hotloop, plan, patience, this::count);
        traffic = new Traffic(tenants.subList(0, plan.quiet()), busy, lives, plan, seed, patience, this::count);
        hostile = new HostileTenants(hotloop, tenants.subList(polite, tenants.size()), hosts, traffic, plan, patience);
    }

    /** Takes the footprint to return to, once the code has been loaded. */
    void warmUp() {
        tenants.get(0).change("g0", "warm", false);
        patience.untilNone("the first result", this::wrongOnServer);
        lives.forEach(life -> traffic.live(life, 0));
        hosts.awaitWatching();
        hosts.collectRuns();
        // A watch that is being renewed would be missing from the count.
        patience.until("a steady number of watches", () -> {
            start = Footprint.now(hosts);
            patience.pause(200);
            return start.watches() == hosts.unreportedWatches();
        });
        latest = start;
    }

    /**
     * Deals one whole deck at full speed, and then more at about half a core until the time is up. Hosts are restarted
     * only by the first deck and in the first half, because a restart would also clear away what they had leaked.
     */
    void run(Duration length) throws InterruptedException {
        began = System.nanoTime();
        try {
            CpuMeter meter = new CpuMeter();
            deal(1, deck(true), meter, () -> false);
            CpuMeter paced = new CpuMeter();
            for (int number = 2; elapsed().compareTo(length) < 0; number++) {
                deal(number, deck(elapsed().compareTo(length.dividedBy(2)) < 0), paced, () -> {
                    for (int rest = 0; rest < LONGEST_REST_SECONDS && paced.cores() > CORES; rest++) {
                        patience.pause(1000);
                    }
                    return elapsed().compareTo(length) >= 0;
                });
            }
        } catch (RuntimeException | Error e) {
            say("FAILED: " + e + "\n" + report());
            throw e;
        } finally {
            traffic.abort();
            useSchema(FIRST_SCHEMA);
        }
    }

    /** What is wrong now. The footprint costs a collection, so it is taken only if all else is right. */
    List<String> findings() {
        List<String> wrong = wrongOnServer();
        if (!wrong.isEmpty()) {
            return wrong;
        }
        hosts.collectRuns();
        latest = Footprint.now(hosts);
        return latest.growthSince(start, plan.allowance());
    }

    /** @param rest runs after each card, and tells whether to leave the rest of the deck out */
    private void deal(int number, List<Card> deck, CpuMeter meter, BooleanSupplier rest) throws InterruptedException {
        traffic.start();
        for (Card card : deck) {
            say("deck %d, %.2f cores: %s".formatted(number, meter.cores(), card.name));
            card.play.run();
            count("cards: " + card.name);
            if (isLong() && random.nextInt(3) == 0) {
                // The next card might repair what this one has lost.
                traffic.awaitQuietAnswer("after " + card.name);
            }
            hosts.collectRuns();
            patience.pause(random.nextInt(300));
            if (rest.getAsBoolean()) {
                break;
            }
        }
        traffic.stop();
        patience.untilNone("all to be right after deck " + number, this::findings);
        say("all is right after deck " + number + "\n" + report());
    }

    private List<Card> deck(boolean restartHosts) {
        List<Card> deck = new ArrayList<>();
        for (int status : List.of(401, 403, 404, 410, 429, 500, 503)) {
            Fault answer = new Fault.Answer(status, Duration.ofSeconds(status == 429 ? 1 : 0));
            deck.add(spell("HTTP " + status, some(), answer, true));
        }
        deck.add(spell("cut", some(), new Fault.Cut(), true));
        deck.add(spell("truncated answers", some(), new Fault.Truncate(random.nextInt(1500)), true));
        deck.add(spell("dropped replies to writes", Call::isWrite, new Fault.DropReply(), false));
        deck.add(spell("delay", some(), new Fault.Delay(Duration.ofMillis(random.nextInt(500))), false));
        deck.add(spell("split bytes", call -> true, new Fault.Split(1 + random.nextInt(16)), false));
        deck.add(spell("stall", some(), new Fault.Stall(), false));
        deck.add(new Card("redeploy", hosts::redeployGadgets));
        deck.add(new Card("redeploy under a fault", this::redeployUnderFault));
        deck.add(new Card("disable", this::disable));
        deck.add(new Card("schema change", this::changeSchema));
        deck.add(new Card("hanging tenants", hostile::hang));
        deck.add(new Card("stalled tenants", hostile::stall));
        deck.add(new Card("flooding tenant", hostile::flood));
        deck.add(new Card("rebinding tenant", hostile::rebind));
        if (restartHosts) {
            deck.add(new Card("restart of the active host", hosts::restartActive));
        }
        if (elapsed().compareTo(nextHugeTenant) >= 0) {
            nextHugeTenant = elapsed().plus(BETWEEN_HUGE_TENANTS);
            deck.add(new Card("huge tenant", () -> hostile.grow(hosts::relistConfigMaps)));
        }
        if (isLong()) {
            String bundle = CONTROLLERS.get(random.nextInt(CONTROLLERS.size()));
            deck.add(new Card("redeploy of " + bundle, () -> hosts.redeploy(bundle, Hotloop.jar(bundle))));
            deck.add(new Card("active host cut off", this::cutOffActiveHost));
            deck.add(new Card("unbind", this::unbind));
            deck.add(new Card("bind again", () -> busy.forEach(tenant -> tenant.bindAgain(hotloop))));
        }
        if (isLong() && elapsed().compareTo(nextServerRestart) >= 0) {
            nextServerRestart = elapsed().plus(BETWEEN_SERVER_RESTARTS);
            deck.add(new Card("restart of the server", () -> traffic.paused(this::restartServer)));
        }
        Collections.shuffle(deck, random);
        return deck;
    }

    /** All calls, the writes, the watches, or those about one kind. */
    private Predicate<Call> some() {
        List<Predicate<Call>> choices = List.of(
                call -> true,
                Call::isWrite,
                Call::isWatch,
                call -> call.concerns("gadgets"),
                call -> call.concerns("configmaps"),
                call -> call.concerns("apibindings") || call.concerns("apiexportendpointslices"));
        return choices.get(random.nextInt(choices.size()));
    }

    /** @param cut whether the calls under way are cut, so that watches meet the fault too */
    private Card spell(String name, Predicate<Call> which, Fault fault, boolean cut) {
        int longest = fault instanceof Fault.Stall ? LONGEST_STALL_MILLIS : isLong() ? 2500 : 1000;
        int millis = 300 + random.nextInt(longest - 300);
        return new Card(name, () -> {
            try (Registration spell = hosts.inject(which, fault)) {
                if (cut) {
                    hosts.cut(which);
                }
                patience.pause(millis);
            }
        });
    }

    private void redeployUnderFault() {
        Predicate<Call> writes = call -> call.isWrite() && call.concerns("gadgets");
        hosts.awaitWatching();
        try (Registration spell =
                hosts.inject(writes, random.nextBoolean() ? new Fault.Stall() : new Fault.DropReply())) {
            patience.until("a reconcile to meet the fault", () -> {
                ControllerInfo gadgets = hosts.active().controller("gadgets");
                return gadgets.active() + gadgets.failing() > 0;
            });
            hosts.redeployGadgets();
            hosts.cut(writes);
        }
    }

    private void disable() {
        decide(host -> host.disable("gadgets"));
        try {
            patience.pause(random.nextInt(2000));
        } finally {
            decide(host -> host.enable("gadgets"));
        }
    }

    /** A host that has not yet recovered from the last card cannot store a decision. */
    private void decide(Consumer<Host> decision) {
        retrying(() -> {
            decision.accept(hosts.active());
            return null;
        });
    }

    /** The first busy tenant stays, so that there are always changes. */
    private void unbind() {
        busy.get(1 + random.nextInt(busy.size() - 1)).unbind();
    }

    /** The other host must take over when the Lease has run out. */
    private void cutOffActiveHost() {
        FaultProxy proxy = hosts.proxyOf(hosts.active());
        try (Registration silence = proxy.inject(call -> true, new Fault.Stall())) {
            traffic.awaitQuietAnswer("while the active host is cut off");
            proxy.cut(call -> true);
        }
    }

    /** The new schema has a field with a default, so every gadget reads differently although none has changed. */
    private void changeSchema() {
        String edition =
                "e" + Long.toString(System.nanoTime(), Character.MAX_RADIX).replace('-', 'm');
        String name = FIRST_SCHEMA.replaceFirst("v1", edition);
        ObjectNode schema =
                (ObjectNode) retrying(() -> hotloop.provider().request("GET", SCHEMAS + "/" + FIRST_SCHEMA, null));
        schema.putObject("metadata").put("name", name);
        schema.withObject("/spec/versions/0/schema/properties/spec/properties/" + edition)
                .put("type", "integer")
                .put("default", 1);
        hotloop.provider().applyYaml(schema.toString());
        useSchema(name);
        // Returns once that workspace serves the export's present schema.
        hotloop.bind(tenants.get(0).workspace());
        traffic.awaitQuietAnswer("after a schema change");
    }

    private void useSchema(String name) {
        retrying(() -> hotloop.provider()
                .request("PATCH", "/apis/apis.kcp.io/v1alpha2/apiexports/faults", Json.parse("""
                {"spec": {"resources": [
                  {"group": "faults.hotloop.dev", "name": "gadgets", "schema": "%s", "storage": {"crd": {}}}]}}
                """.formatted(name))));
    }

    /** A server that has just started needs a moment for each workspace and kind. */
    private void restartServer() {
        hotloop.restartServer();
        tenants.forEach(Tenant::findings);
        lives.forEach(life -> retrying(() -> Snapshot.of(life.workspaces(), life.kinds(), line -> line)));
        hosts.awaitWatching();
    }

    private boolean isLong() {
        return !lives.isEmpty();
    }

    private List<String> wrongOnServer() {
        return tenants.stream().flatMap(tenant -> tenant.findings().stream()).toList();
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    private String report() {
        StringBuilder text = new StringBuilder("seed " + seed + ", " + tenants.size() + " tenants\n");
        counts.forEach((what, count) -> text.append(String.format("%8d %s%n", count, what)));
        return text + "at first: " + start + "\nlatest:   " + latest + "\nnew threads: " + latest.newThreads(start)
                + "\n" + hosts;
    }

    private void say(String progress) {
        System.out.println("soak " + elapsed().toSeconds() + " s: " + progress);
    }

    private void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }
}
