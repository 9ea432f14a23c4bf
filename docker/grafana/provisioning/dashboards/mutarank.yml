apiVersion: 1
providers:
  - { name: mutarank, folder: mutarank, type: file, options: { path: /etc/grafana/dashboards } }
