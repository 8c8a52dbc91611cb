tests:
  command: sh tests/run.sh
