"""Running a model: ONNX graphs of its encoder and of one decoder step, built here and run by ONNX Runtime."""
