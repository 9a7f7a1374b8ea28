<?xml version="1.0"?>
<PhoronixTestSuite>
  <Change>
    <Version>1.0.0</Version>
    <Date>2027-01-02</Date>
    <Text>First version: six models and the user's own on Torch, ONNX Runtime, OpenVINO and TensorRT.</Text>
  </Change>
  <Change>
    <Version>1.1.0</Version>
    <Date>2027-01-04</Date>
    <Text>OpenVINO chooses its own Auto threads, which differs on machines with two sockets or two kinds of core. Seeded flags, lengths and indices agree with the other inputs, and values that steer the work are asked for. Only the TensorRT backends install TensorRT. New: Torch models of the user, Torch compiled, and precision as an option of its own, with int8. On a GPU, CUDA graphs and channels last are used where they apply.</Text>
  </Change>
</PhoronixTestSuite>
