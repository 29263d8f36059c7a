"""ONNX graphs as they ship."""

import tempfile
from pathlib import Path

import onnx
import onnxruntime


def fused(graph: onnx.ModelProto) -> onnx.ModelProto:
    """With the fusions that suit any processor already made, so that it loads sooner."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder) / "optimised.onnx")
        onnxruntime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])
        result = onnx.load(options.optimized_model_filepath)
    # The file lists the newest version of every domain, which older runtimes would refuse.
    used = {node.domain for node in result.graph.node}
    kept = [opset for opset in result.opset_import if opset.domain in used]
    result.ClearField("opset_import")
    result.opset_import.extend(kept)
    return result
