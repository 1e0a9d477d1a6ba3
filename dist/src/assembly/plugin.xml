<?xml version="1.0" encoding="UTF-8"?>
<!-- One folder, to be unpacked into a worker's plugin.path. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>target/xshred/plugins/xshred</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../monitoring</directory>
      <outputDirectory>monitoring</outputDirectory>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>plugin/target/generated-sources/license/THIRD-PARTY.txt</source>
    </file>
  </files>
</assembly>
