# promtool test rules alerts-test.yml
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'kafka_connect_tasks{connector="orders-sink",state="failed"}', values: 0x10 1x20}
    alert_rule_test:
      - {alertname: XshredTaskFailed, eval_time: 9m, exp_alerts: []}
      - alertname: XshredTaskFailed
        eval_time: 25m
        exp_alerts:
          - exp_labels: {connector: orders-sink, severity: critical}
            exp_annotations: {summary: "A task of orders-sink has failed."}
  - interval: 1m
    input_series:
      - {series: 'xshred_sink_oldest_queued_seconds{connector="orders-sink",task="0"}', values: 0x10 0+60x20}
    alert_rule_test:
      - {alertname: XshredSinkStalled, eval_time: 9m, exp_alerts: []}
      - alertname: XshredSinkStalled
        eval_time: 25m
        exp_alerts:
          - exp_labels: {connector: orders-sink, severity: critical}
            exp_annotations: {summary: "orders-sink has documents to write, and commits none."}
  - interval: 1m
    input_series:
      - {series: 'xshred_sink_retries_total{connector="orders-sink",task="0"}', values: 0x10 1+9x20}
      - {series: 'xshred_sink_batches_total{connector="orders-sink",task="0"}', values: 0+5x10 50x20}
    alert_rule_test:
      - {alertname: XshredSinkStalled, eval_time: 9m, exp_alerts: []}
      - alertname: XshredSinkStalled
        eval_time: 25m
        exp_alerts:
          - exp_labels: {connector: orders-sink, severity: critical}
            exp_annotations: {summary: "orders-sink has documents to write, and commits none."}
  - interval: 1m
    input_series:
      - {series: 'xshred_source_unreachable_seconds{connector="orders-source",task="0"}', values: 0x10 0+60x20}
    alert_rule_test:
      - {alertname: XshredSourceUnreachable, eval_time: 9m, exp_alerts: []}
      - alertname: XshredSourceUnreachable
        eval_time: 25m
        exp_alerts:
          - exp_labels: {connector: orders-source, severity: critical}
            exp_annotations: {summary: "orders-source cannot read its database."}
  - interval: 1m
    input_series:
      - {series: 'xshred_source_waiting_seconds{connector="orders-source",task="0"}', values: 0x10 0+60x20}
    alert_rule_test:
      - {alertname: XshredSourceWaiting, eval_time: 9m, exp_alerts: []}
      - alertname: XshredSourceWaiting
        eval_time: 25m
        exp_alerts:
          - exp_labels: {connector: orders-source, severity: warning}
            exp_annotations: {summary: "An open transaction holds orders-source up."}
  - interval: 1m
    input_series:
      - {series: 'xshred_outstanding_rejections{connector="orders-sink"}', values: 3x10 4+1x20}
    alert_rule_test:
      - {alertname: XshredRejectionsRising, eval_time: 9m, exp_alerts: []}
      - alertname: XshredRejectionsRising
        eval_time: 25m
        exp_alerts:
          - exp_labels: {connector: orders-sink, severity: warning}
            exp_annotations: {summary: "orders-sink has more rejected documents than earlier this hour."}
  - interval: 1m
    input_series:
      - {series: 'xshred_new_unread_paths{connector="orders-sink"}', values: 0x10 1x20}
      - {series: 'xshred_stopped_columns{connector="orders-sink"}', values: 0x31}
    alert_rule_test:
      - {alertname: XshredDrift, eval_time: 9m, exp_alerts: []}
      - alertname: XshredDrift
        eval_time: 25m
        exp_alerts:
          - exp_labels: {connector: orders-sink, severity: warning}
            exp_annotations: {summary: "The documents of orders-sink have a new unread path, or no longer fill a column."}
  - interval: 1m
    input_series:
      - {series: 'xshred_possible_gaps{connector="orders-sink"}', values: 0x10 1x20}
    alert_rule_test:
      - {alertname: XshredPossibleGap, eval_time: 9m, exp_alerts: []}
      - alertname: XshredPossibleGap
        eval_time: 25m
        exp_alerts:
          - exp_labels: {connector: orders-sink, severity: warning}
            exp_annotations: {summary: "The topic of orders-sink may have lost records before they were read."}
