"""The ways in which one inference is asked of an ONNX Runtime session."""

from typing import Any

from pts_py.profiles.common.runtimes import ort_values


class Request:
    """Each call is one whole inference, from arrays in host memory to arrays in host memory."""

    def __init__(self, session: Any, feed: dict[str, Any]) -> None:
        self.session = session
        self.feed = feed
        self.last: list[Any] = []

    def __call__(self) -> None:
        self.last = self.session.run(None, self.feed)

    def outputs(self) -> list[Any]:
        return self.last


class RawRequest(Request):
    """For a model with an output of a type that NumPy lacks."""

    def __init__(self, session: Any, feed: dict[str, Any]) -> None:
        super().__init__(session, {name: ort_values.to_value(each) for name, each in feed.items()})

    def __call__(self) -> None:
        self.last = self.session.run_with_ort_values(None, self.feed)

    def outputs(self) -> list[Any]:
        return [ort_values.to_array(value) for value in self.last]


class BoundRequest(Request):
    """Inputs and outputs stay in the device's memory, so that no copy is timed."""

    def __init__(self, session: Any, feed: dict[str, Any], memory: str) -> None:
        super().__init__(session, feed)
        index = int(session.get_provider_options()[session.get_providers()[0]].get("device_id", 0))
        self.binding = session.io_binding()
        for name, array in feed.items():
            self.binding.bind_ortvalue_input(name, ort_values.to_value(array, memory, index))
        for output in session.get_outputs():
            self.binding.bind_output(output.name, memory, index)
        self.binding.synchronize_inputs()

    def __call__(self) -> None:
        # A run waits for its own stream. `synchronize_outputs` would wait for every caller's.
        self.session.run_with_iobinding(self.binding)

    def outputs(self) -> list[Any]:
        return list(self.binding.copy_outputs_to_cpu())
