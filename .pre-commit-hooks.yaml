- id: warplint
  name: warplint
  description: Counts the memory transactions of CUDA kernels, and warns about the wasteful ones
  entry: warplint check
  language: system
  files: \.cuh?$
  # It runs files in parallel by itself, and reports a header's finding once.
  require_serial: true
