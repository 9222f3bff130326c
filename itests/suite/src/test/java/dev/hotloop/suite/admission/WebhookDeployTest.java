package dev.hotloop.suite.admission;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.admin.Webhooks;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.wiring.BundleWiring;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Deploys a bundle that has only webhooks. The test hands the reviews to the host's service itself. */
@Tag("full")
class WebhookDeployTest {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with().features("base").exports("parcels").setting("hotloop.deployer", "startSeconds", 5);

    static PorterJar jars;
    static Path one;
    static Path two;
    static Workspace beta;
    static Workspace stable;
    static Operator operator;

    @BeforeAll
    static void bind(@TempDir Path folder) throws Exception {
        hotloop.install(PorterJar.generate(folder.resolve("kind"), "Parcel"));
        List<Workspace> both = hotloop.workspaces(2);
        beta = both.get(0);
        stable = both.get(1);
        operator = new Operator(hotloop.host().home());
        jars = new PorterJar(folder);
        one = jars.webhooksOnly("one");
        two = jars.webhooksOnly("two");
    }

    @BeforeEach
    void runVersionOne() {
        operator.runs("deploy", one);
        eventually(() -> assertAnsweredBy("one", "one"));
    }

    @AfterEach
    void undeploy() {
        operator.runs("undeploy", "porter");
        assertThat(hotloop.host().service(Webhooks.class).paths()).isEmpty();
    }

    @Test
    void theAnswerFollowsACanaryItsPromotionAndARollbackAndNoClassLoaderStays() {
        WeakReference<ClassLoader> first = Stream.of(hotloop.host().context().getBundles())
                .filter(bundle -> bundle.getSymbolicName().equals("test.porter"))
                .map(bundle ->
                        new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader()))
                .findAny()
                .orElseThrow();

        operator.runs("deploy", two, "--only", beta);
        assertAnsweredBy("two", "one");

        operator.runs("promote", "porter");
        assertAnsweredBy("two", "two");

        operator.runs("rollback", "porter");
        assertAnsweredBy("one", "one");

        operator.runs("undeploy", "porter");
        operator.runs("deploy", two);
        eventually(() -> {
            // This keeps the runtime's pooled threads alive.
            assertAnsweredBy("two", "two");
            System.gc();
            assertThat(first.get()).isNull();
        });
    }

    @Test
    void aVersionWhoseWebhookDoesNotStartIsRefused() throws Exception {
        assertThat(operator.isRefused("deploy", jars.webhooksOnly("stillborn"))).containsAnyOf("no trolley", "threw");
        assertThat(operator.isRefused("deploy", jars.unsatisfied())).contains("component porter has not started");

        assertAnsweredBy("one", "one");
    }

    @Test
    void aVersionWhoseWebhookThrowsFailsItsProbation() throws Exception {
        operator.runs("deploy", jars.webhooksOnly("clumsy"));

        eventually(() -> assertAnsweredBy("one", "one"));

        eventually(() -> assertThat(operator.runs("history")).contains("its webhook porter failed in root:"));
    }

    @Test
    void aWebhookReadsOnlyWhatItsJarDeclares() {
        assertThat(refusal(beta, Porter.NOSY)).contains("may not list secrets");
    }

    private static void assertAnsweredBy(String inBeta, String inStable) {
        assertThat(List.of(refusal(beta, Porter.HEAVY), refusal(stable, Porter.HEAVY)))
                .containsExactly(inBeta + " finds no permit in " + beta, inStable + " finds no permit in " + stable);
    }

    private static String refusal(Workspace workspace, int weight) {
        Kind<Parcel> kind = Kind.of(Parcel.class);
        ObjectNode parcel = kind.encode(Parcel.of("parcel", weight));
        parcel.withObject("/metadata/annotations").put("kcp.io/cluster", workspace.cluster());
        ObjectNode review =
                Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        review.putObject("request").put("uid", "1").put("operation", "CREATE").set("object", parcel);
        JsonNode answer = Json.parse(hotloop.host()
                .service(Webhooks.class)
                .review("/validate/" + kind.apiVersion() + "/parcels", Json.bytes(review))
                .join());
        return answer.at("/response/status/message").asString("");
    }
}
