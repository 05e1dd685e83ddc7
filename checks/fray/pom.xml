<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.millpond</groupId>
    <artifactId>millpond-checks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>millpond-checks-fray</artifactId>
  <name>Millpond checks: Fray</name>

  <properties>
    <fray.version>0.9.2</fray.version>
    <jdk25.home>${java.home}</jdk25.home>
    <!-- prepare-fray appends its own agents. The runs are too short to repay the optimizing compiler. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -javaagent:${project.build.directory}/fray/switch-points.jar</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.millpond</groupId>
      <artifactId>millpond-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.pastalab.fray</groupId>
      <artifactId>fray-junit</artifactId>
      <version>${fray.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- The run-time class path holds what jlink needs, and nothing else. -->
    <dependency>
      <groupId>org.pastalab.fray.instrumentation</groupId>
      <artifactId>fray-instrumentation-jdk</artifactId>
      <version>${fray.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>prepare-jvm</id>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/prepare-jvm</executable>
              <arguments>
                <argument>${jdk25.home}</argument>
                <argument>${fray.version}</argument>
                <argument>${project.build.directory}/fray</argument>
                <classpath/>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.pastalab.fray.maven</groupId>
        <artifactId>fray-plugins-maven</artifactId>
        <version>${fray.version}</version>
        <executions>
          <execution>
            <phase>process-test-resources</phase>
            <goals>
              <goal>prepare-fray</goal>
            </goals>
            <configuration>
              <!-- Without this the plugin would download a JDK. -->
              <originalJdkPath>${jdk25.home}</originalJdkPath>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>jdk25-from-environment</id>
      <activation>
        <property>
          <name>env.JDK25_HOME</name>
        </property>
      </activation>
      <properties>
        <jdk25.home>${env.JDK25_HOME}</jdk25.home>
      </properties>
    </profile>
  </profiles>
</project>
