<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-launcher</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>authoring</artifactId>
  <description>Writes a controller project, and rebuilds one on every save</description>

  <dependencies>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>manifests</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>biz.aQute.bnd</groupId>
      <artifactId>biz.aQute.bndlib</artifactId>
      <version>7.4.0</version>
      <exclusions>
        <!-- Older copies of what Felix brings, with which they would share the command's class path. -->
        <exclusion>
          <groupId>org.osgi</groupId>
          <artifactId>org.osgi.dto</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.osgi</groupId>
          <artifactId>org.osgi.resource</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.osgi</groupId>
          <artifactId>org.osgi.framework</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.osgi</groupId>
          <artifactId>org.osgi.util.tracker</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.osgi</groupId>
          <artifactId>org.osgi.service.log</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.framework</artifactId>
    </dependency>

    <!-- The tests compile projects against their own class path. -->
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>contracts</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
