global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: mutarank
    static_configs:
      - targets: ["pipeline:8080"]
    # Finds every copy of the worker.
    dns_sd_configs:
      - { names: [worker], type: A, port: 8080 }
