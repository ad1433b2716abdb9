"""The painter as ONNX graphs."""
