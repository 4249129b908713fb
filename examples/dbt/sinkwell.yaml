sinkwell:
  defaults:
    history: all
