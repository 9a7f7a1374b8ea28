<?xml version="1.0"?>
<PhoronixTestSuite>
  <Change>
    <Version>1.0.0</Version>
    <Date>2027-01-02</Date>
    <Text>First version: generated, zoo and user-supplied models on CPU, CUDA and TensorRT.</Text>
  </Change>
  <Change>
    <Version>1.0.1</Version>
    <Date>2027-01-04</Date>
    <Text>Seeded flags, lengths and indices agree with the other inputs, and values that steer the work are asked for. Every input type and custom operators are supported. The parallel executor's workers are not bound to cores. The CUDA libraries are pinned. On a Mac, Auto threads are the performance cores.</Text>
  </Change>
</PhoronixTestSuite>
