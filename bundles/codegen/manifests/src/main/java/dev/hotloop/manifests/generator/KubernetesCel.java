package dev.hotloop.manifests.generator;

import static dev.cel.common.types.SimpleType.BOOL;
import static dev.cel.common.types.SimpleType.DOUBLE;
import static dev.cel.common.types.SimpleType.INT;
import static dev.cel.common.types.SimpleType.STRING;

import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.TypeParamType;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import java.util.ArrayList;
import java.util.List;

/** CEL as Kubernetes 1.34 has it for validation rules. Its own functions are only declared, since no rule runs here. */
final class KubernetesCel {
    private static final CelType STRINGS = ListType.create(STRING);

    private final List<CelFunctionDecl> functions = new ArrayList<>();

    private KubernetesCel() {
        lists();
        text();
        quantitiesAndVersions();
        addresses();
    }

    static CelCompilerBuilder compiler() {
        CelOptions options = CelOptions.current()
                .enableHeterogeneousNumericComparisons(true)
                .enableReservedIds(false)
                .build();
        return CelCompilerFactory.standardCelCompilerBuilder()
                .setOptions(options)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addLibraries(
                        CelExtensions.optional(),
                        CelExtensions.strings(),
                        CelExtensions.sets(),
                        CelExtensions.lists(),
                        CelExtensions.comprehensions())
                .addFunctionDeclarations(new KubernetesCel().functions);
    }

    private void lists() {
        CelType element = TypeParamType.create("T");
        CelType list = ListType.create(element);
        methods("isSorted", BOOL, list);
        methods("sum min max", element, list);
        methods("indexOf lastIndexOf", INT, list, element);
    }

    private void text() {
        methods("find", STRING, STRING, STRING);
        methods("findAll", STRINGS, STRING, STRING);
        methods("findAll", STRINGS, STRING, STRING, INT);

        CelType format = OpaqueType.create("kubernetes.NamedFormat");
        functions("format.named", OptionalType.create(format), STRING);
        functions(
                "format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName"
                        + " format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix"
                        + " format.labelValue format.uri format.uuid format.byte format.date format.datetime",
                format);
        methods("validate", OptionalType.create(STRINGS), format, STRING);
    }

    private void quantitiesAndVersions() {
        CelType quantity = OpaqueType.create("kubernetes.Quantity");
        functions("quantity", quantity, STRING);
        functions("isQuantity", BOOL, STRING);
        functions("sign", INT, quantity);
        methods("sign asInteger", INT, quantity);
        methods("isInteger", BOOL, quantity);
        methods("asApproximateFloat", DOUBLE, quantity);
        methods("add sub", quantity, quantity, quantity);
        methods("add sub", quantity, quantity, INT);

        CelType version = OpaqueType.create("kubernetes.Semver");
        functions("semver", version, STRING);
        functions("semver", version, STRING, BOOL);
        functions("isSemver", BOOL, STRING);
        functions("isSemver", BOOL, STRING, BOOL);
        methods("major minor patch", INT, version);

        for (CelType ordered : List.of(quantity, version)) {
            methods("isGreaterThan isLessThan", BOOL, ordered, ordered);
            methods("compareTo", INT, ordered, ordered);
        }
    }

    private void addresses() {
        CelType url = OpaqueType.create("kubernetes.URL");
        functions("url", url, STRING);
        functions("isURL isIP isCIDR ip.isCanonical", BOOL, STRING);
        methods("getScheme getHost getHostname getPort getEscapedPath", STRING, url);
        methods("getQuery", MapType.create(STRING, STRINGS), url);

        CelType ip = OpaqueType.create("net.IP");
        functions("ip", ip, STRING);
        functions("string", STRING, ip);
        methods("family", INT, ip);
        methods("isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast", BOOL, ip);

        CelType cidr = OpaqueType.create("net.CIDR");
        functions("cidr", cidr, STRING);
        functions("string", STRING, cidr);
        methods("containsIP containsCIDR", BOOL, cidr, STRING);
        methods("containsIP", BOOL, cidr, ip);
        methods("containsCIDR", BOOL, cidr, cidr);
        methods("ip", ip, cidr);
        methods("masked", cidr, cidr);
        methods("prefixLength", INT, cidr);
    }

    /** @param names separated by spaces */
    private void functions(String names, CelType result, CelType... parameters) {
        for (String name : names.split(" ", -1)) {
            declare(name, CelOverloadDecl.newGlobalOverload(nextId(), result, parameters));
        }
    }

    /** @param parameters the receiver comes first */
    private void methods(String names, CelType result, CelType... parameters) {
        for (String name : names.split(" ", -1)) {
            declare(name, CelOverloadDecl.newMemberOverload(nextId(), result, parameters));
        }
    }

    private String nextId() {
        return "kubernetes_" + functions.size();
    }

    private void declare(String name, CelOverloadDecl overload) {
        functions.add(CelFunctionDecl.newFunctionDeclaration(name, overload));
    }
}
