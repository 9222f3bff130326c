<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-bundles</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>runtime</artifactId>
  <description>Manager, Queue and WatchesIn: what every controller runs on</description>

  <dependencies>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>connection</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!--
            fabric8's jars do not work as bundles, so they are embedded. Controllers get all of its models, and the
            client's API. What only its unused parts would import is left out. Felix unpacks every
            embedded jar at each start, which is a plain copy if this jar is not compressed.
          -->
          <bnd><![CDATA[
            Bundle-SymbolicName: dev.hotloop.runtime
            -models: common, core, admissionregistration, apiextensions, apps, autoscaling, batch, certificates, coordination, \
              discovery, events, extensions, flowcontrol, gatewayapi, metrics, networking, node, policy, rbac, resource, \
              scheduling, storageclass
            -conditionalpackage: dev.hotloop.connection
            -includeresource: \
              lib/httpcore.jar=httpcore5-[0-9.]*.jar;lib:=true, \
              lib/client-api.jar=kubernetes-client-api-${fabric8.version}.jar;lib:=true, \
              lib/client.jar=kubernetes-client-${fabric8.version}.jar;lib:=true, \
              lib/zjsonpatch.jar=zjsonpatch-${fabric8.version}.jar;lib:=true, \
              $[replace;$[-models];.+;lib/model-$0.jar=kubernetes-model-$0-${fabric8.version}.jar\\;lib:=true]
            -compression: STORE
            -exportcontents: !io.fabric8.kubernetes.client.*internal*, !io.fabric8.kubernetes.client.*impl*, !io.fabric8.kubernetes.client.osgi, \
              io.fabric8.kubernetes.*;version=${fabric8.version};-noimport:=true
            Import-Package: !org.jspecify.*, !jdk.net, !io.fabric8.*, !org.bouncycastle.*, !org.apache.commons.*, !lombok.*, !io.sundr.*, \
              !org.osgi.service.component.annotations, *
            Provide-Capability: \
              osgi.service;objectClass:List<String>=dev.hotloop.runtime.Manager, \
              osgi.service;objectClass:List<String>=dev.hotloop.runtime.admin.Admin, \
              osgi.service;objectClass:List<String>=dev.hotloop.runtime.admin.Webhooks, \
              osgi.service;objectClass:List<String>=dev.hotloop.runtime.admin.WebhookSetup, \
              osgi.service;objectClass:List<String>=dev.hotloop.runtime.Handles
            -fixupmessages: "Export io.fabric8.*private references*";is:=ignore
            -noimportjava: true
            -noextraheaders: true
            -reproducible: true
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
