tests:
  command: sh tests/run.sh
gate:
  approvals: 2
