<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-bundles</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>webhooks</artifactId>
  <name>Hotloop webhooks</name>
  <description>Serves the bundles' admission and conversion webhooks over HTTPS</description>

  <dependencies>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>connection</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
      <version>1.86</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!-- What the runtime has and does not export is copied in. What only the unused parts would import is left out. -->
          <bnd><![CDATA[
            Bundle-SymbolicName: dev.hotloop.webhooks
            -conditionalpackage: dev.hotloop.connection, org.apache.hc.core5.*, io.fabric8.kubernetes.client.internal
            Import-Package: io.fabric8.kubernetes.client, io.fabric8.kubernetes.client.utils, !io.fabric8.*, \
              org.bouncycastle.asn1.*, org.bouncycastle.util, !org.bouncycastle.*, \
              !org.jspecify.*, !jdk.net, !org.snakeyaml.*, !org.apache.hc.*, *
            -noimportjava: true
            -noextraheaders: true
            -reproducible: true
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
