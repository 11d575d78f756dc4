"""Speed, measured beside baselines. Run `make bench`, or `python -m benchmarks NAME` for one part."""
