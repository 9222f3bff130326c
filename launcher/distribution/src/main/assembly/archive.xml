<?xml version="1.0" encoding="UTF-8"?>
<!-- Files are read-only: all that a host writes goes to its home. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>../hotloop</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0555</fileMode>
    </file>
    <file>
      <source>../cli/target/lib/hotloop.jar</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0444</fileMode>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>dev.hotloop:cli</exclude>
      </excludes>
      <fileMode>0444</fileMode>
    </dependencySet>
  </dependencySets>

  <fileSets>
    <fileSet>
      <directory>../../features/target/bundles</directory>
      <outputDirectory>bundles</outputDirectory>
      <fileMode>0444</fileMode>
    </fileSet>
    <fileSet>
      <directory>../..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>docs/**</include>
        <include>features/*.json</include>
        <include>features/samples/**</include>
      </includes>
      <fileMode>0444</fileMode>
    </fileSet>
    <fileSet>
      <directory>../sdk/target</directory>
      <outputDirectory/>
      <includes>
        <include>repository/**</include>
        <include>apidocs/**</include>
      </includes>
      <fileMode>0444</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/main/files</directory>
      <outputDirectory/>
      <fileMode>0444</fileMode>
    </fileSet>
  </fileSets>
</assembly>
