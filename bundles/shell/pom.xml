<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-bundles</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>shell</artifactId>
  <name>Hotloop shell</name>
  <description>Gogo commands, on a local socket and over SSH, with an audit log</description>

  <dependencies>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>deployer</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>console</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.sshd</groupId>
      <artifactId>sshd-osgi</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!-- JLine is copied in: its own bundles insist on native code and on parts that are not used here. -->
          <bnd><![CDATA[
            Bundle-SymbolicName: dev.hotloop.shell
            -conditionalpackage: dev.hotloop.console, org.jline.*
            Import-Package: !org.jspecify.*, !org.jline.*, !sun.misc, *
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
