name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: .ci/run

  # SQL Server's image runs on x86 alone.
  sql-server:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: mvn --batch-mode --no-transfer-progress verify -Pcontainers -pl containers -am

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Make up a password
        run: |
          password="Xs-$(openssl rand -hex 12)"
          echo "::add-mask::$password"
          echo "MSSQL_SA_PASSWORD=$password" >> "$GITHUB_ENV"
      - run: docker compose up --build --detach
      - name: Wait for 99 loaded documents
        timeout-minutes: 10
        run: |
          loaded() {
            docker compose exec -T --env SQLCMDPASSWORD="$MSSQL_SA_PASSWORD" sqlserver /opt/mssql-tools18/bin/sqlcmd \
              -C -U sa -d reports -h -1 -W -Q "SET NOCOUNT ON; SELECT COUNT(*) FROM xshred_documents WHERE status = 'loaded'"
          }
          until [ "$(loaded)" = 99 ]; do sleep 5; done
      - if: failure()
        run: docker compose logs
