# Rules for Prometheus's JMX exporter, as an agent of each Connect worker.
lowercaseOutputName: true
includeObjectNames:
  - "dev.xshred:*"
  - "kafka.connect:type=connect-worker-metrics,*"
  - "kafka.consumer:type=consumer-fetch-manager-metrics,*"
rules:
  - pattern: 'dev.xshred<type=sink, connector="?(.+?)"?, task=(\d+)><>Documents(\w+):'
    name: xshred_sink_documents_total
    type: COUNTER
    labels: {connector: $1, task: $2, outcome: $3}
  - pattern: 'dev.xshred<type=sink, connector="?(.+?)"?, task=(\d+), key=(\w+)><>RejectionsByCode:'
    name: xshred_sink_rejections_total
    type: COUNTER
    labels: {connector: $1, task: $2, code: $3}
  - pattern: 'dev.xshred<type=sink, connector="?(.+?)"?, task=(\d+)><>BatchMillisTotal:'
    name: xshred_sink_batch_seconds_total
    type: COUNTER
    valueFactor: 0.001
    labels: {connector: $1, task: $2}
  - pattern: 'dev.xshred<type=(\w+), connector="?(.+?)"?, task=(\d+)><>(rows|batches|retries|rows_read|bytes_read):'
    attrNameSnakeCase: true
    name: xshred_$1_$4_total
    type: COUNTER
    labels: {connector: $2, task: $3}
  - pattern: 'dev.xshred<type=(\w+), connector="?(.+?)"?, task=(\d+)><>(\w+)_millis:'
    attrNameSnakeCase: true
    name: xshred_$1_$4_seconds
    type: GAUGE
    valueFactor: 0.001
    labels: {connector: $2, task: $3}
  - pattern: 'dev.xshred<type=sink, connector="?(.+?)"?, task=(\d+)><>QueuedBytes:'
    name: xshred_sink_queued_bytes
    type: GAUGE
    labels: {connector: $1, task: $2}
  - pattern: 'dev.xshred<type=ledger, connector="?(.+?)"?><>(\w+): \d'
    attrNameSnakeCase: true
    name: xshred_$2
    type: GAUGE
    labels: {connector: $1}
  - pattern: 'kafka.connect<type=connect-worker-metrics, connector="?(.+?)"?><>connector-(failed|running|paused)-task-count:'
    name: kafka_connect_tasks
    type: GAUGE
    labels: {connector: $1, state: $2}
  - pattern: 'kafka.consumer<type=consumer-fetch-manager-metrics, client-id="?connector-consumer-(.+)-(\d+)"?, topic=(.+), partition=(\d+)><>records-lag:'
    name: kafka_connect_consumer_lag
    type: GAUGE
    labels: {connector: $1, task: $2, partition: $4}
