<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.xshred</groupId>
    <artifactId>xshred</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>xshred-authoring</artifactId>
  <description>Infers a contract, checks one against documents, and maps rows back to XML.</description>

  <dependencies>
    <dependency>
      <groupId>dev.xshred</groupId>
      <artifactId>xshred-engine</artifactId>
    </dependency>
    <!-- For its model of a schema, which the JDK's copy does not export. -->
    <dependency>
      <groupId>xerces</groupId>
      <artifactId>xercesImpl</artifactId>
      <version>2.12.2</version>
      <exclusions>
        <exclusion>
          <groupId>xml-apis</groupId>
          <artifactId>xml-apis</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>net.sf.saxon</groupId>
      <artifactId>Saxon-HE</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
