<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hotloop-bundles</artifactId>
  <packaging>pom</packaging>
  <description>What every bundle shares: its manifest comes from bnd, and only packages marked @Export are exported</description>

  <modules>
    <module>connection</module>
    <module>runtime</module>
    <module>codegen</module>
    <module>host</module>
    <module>deployer</module>
    <module>console</module>
    <module>shell</module>
    <module>observability</module>
    <module>webhooks</module>
    <module>contracts</module>
    <module>guestcontrolplane</module>
    <module>example</module>
    <module>marketintents</module>
    <module>compose</module>
    <module>cluster</module>
    <module>simulator</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.annotation.bundle</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.annotation.versioning</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.metatype.annotations</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- bundles/compose/target/compose.jar -->
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- A bundle with kinds of its own names this plugin, and has manifests as a provided dependency. One with rules also has cel. -->
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <executions>
            <execution>
              <id>manifests</id>
              <phase>process-classes</phase>
              <goals>
                <goal>java</goal>
              </goals>
              <configuration>
                <mainClass>dev.hotloop.manifests.generator.Generator</mainClass>
                <arguments>
                  <argument>${project.build.outputDirectory}</argument>
                  <argument>${project.build.sourceDirectory}</argument>
                </arguments>
                <classpathScope>compile</classpathScope>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <extensions>true</extensions>
        <configuration>
          <bnd><![CDATA[
            Bundle-SymbolicName: dev.hotloop.${project.artifactId}
            Import-Package: !org.jspecify.*, *
            -noimportjava: true
            -noextraheaders: true
            -reproducible: true
          ]]></bnd>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
