# Each series is healthy for 20 minutes and then is not.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: up{job="mutarank"}
        values: 1x20 0x20
    alert_rule_test:
      - { alertname: MutarankDown, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: mutarank, severity: critical }
            exp_annotations:
              summary: A mutarank process or one of its models is down or not ready.
  - interval: 1m
    input_series:
      - series: mutarank_scoring_stalled{instance="one"}
        values: 0x20 1x20
    alert_rule_test:
      - { alertname: MutarankScoringStalled, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankScoringStalled
        eval_time: 40m
        exp_alerts:
          - exp_labels: { instance: one, severity: critical }
            exp_annotations:
              summary: Inputs wait and are not scored; check the workers and the model's server.
  - interval: 1m
    input_series:
      - series: mutarank_consumer_lag{topic="tasks"}
        values: 50x20 20000+1000x20
    alert_rule_test:
      - { alertname: MutarankFallingBehind, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankFallingBehind
        eval_time: 40m
        exp_alerts:
          - exp_labels: { topic: tasks, severity: warning }
            exp_annotations:
              summary: Lag is high and not falling; for tasks, add workers.
  - interval: 1m
    input_series:
      - series: mutarank_dead_letters_total{cause="refused"}
        values: 3x20 4+1x20
    alert_rule_test:
      - { alertname: MutarankDeadLetters, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankDeadLetters
        eval_time: 40m
        exp_alerts:
          - exp_labels: { cause: refused, severity: warning }
            exp_annotations:
              summary: Records are going to the dead letters; mutarank dead-letters says why.
  - interval: 1m
    input_series:
      - series: mutarank_transactions_lost_total{instance="one"}
        values: 0x10 4x9 5+1x20
    alert_rule_test:
      - { alertname: MutarankLosingTransactions, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankLosingTransactions
        eval_time: 40m
        exp_alerts:
          - exp_labels: { instance: one, severity: warning }
            exp_annotations:
              summary: Kafka keeps losing transactions, whose work is done again; check the brokers.
  - interval: 1m
    input_series:
      - series: mutarank_connector_failures_total{connector="label-studio"}
        values: 0x20 1+7x20
    alert_rule_test:
      - { alertname: MutarankConnectorFailing, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankConnectorFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: { connector: label-studio, severity: warning }
            exp_annotations:
              summary: A connector cannot reach its peer; its work is kept.
  - interval: 1m
    input_series:
      - series: mutarank_drift_alarm{span="window",model_version="v1"}
        values: 0x20 1x20
    alert_rule_test:
      - { alertname: MutarankInputsDrifted, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankInputsDrifted
        eval_time: 40m
        exp_alerts:
          - exp_labels: { model_version: v1, severity: warning }
            exp_annotations:
              summary: Kill rates have moved, so the inputs have changed.
  - interval: 1m
    input_series:
      - series: mutarank_accuracy_fell{span="total",model_version="v1"}
        values: 0x20 1x20
    alert_rule_test:
      - { alertname: MutarankAccuracyDropped, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankAccuracyDropped
        eval_time: 40m
        exp_alerts:
          - exp_labels: { model_version: v1, severity: critical }
            exp_annotations:
              summary: The newest window's accuracy is clearly below the model's usual one.
  # Two models of one process: only the one in trouble alerts, and the other does not hide it.
  - interval: 1m
    input_series:
      - series: mutarank_model_failures_total{instance="one",model="fraud"}
        values: 0x20 1+1x20
      - series: mutarank_model_failures_total{instance="one",model="churn"}
        values: 0x30 1x10
      - series: mutarank_consumer_lag{topic="tasks",model="fraud"}
        values: 50x20 20000+1000x20
      - series: mutarank_consumer_lag{topic="tasks",model="churn"}
        values: 900000-1000x41
    alert_rule_test:
      - { alertname: MutarankModelFailing, eval_time: 19m, exp_alerts: [] }
      - alertname: MutarankModelFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: { model: fraud, instance: one, severity: critical }
            exp_annotations:
              summary: A model keeps failing and being started again; /models and the log say why.
      - alertname: MutarankFallingBehind
        eval_time: 40m
        exp_alerts:
          - exp_labels: { model: fraud, topic: tasks, severity: warning }
            exp_annotations:
              summary: Lag is high and not falling; for tasks, add workers.
