package dev.xshred.pipeline.verify;

import dev.xshred.containers.SharedSqlServer;
import org.junit.jupiter.api.extension.ExtendWith;
import org.testcontainers.junit.jupiter.Testcontainers;

@Testcontainers(disabledWithoutDocker = true)
@ExtendWith(SharedSqlServer.class)
class SqlServerVerifierIT extends SqlServerVerifierTest {}
