"""The half that writes and checks headlines. It needs NumPy, ONNX Runtime and sentencepiece, and no torch."""
