<?xml version="1.0"?>
<PhoronixTestSuite>
  <Change>
    <Version>1.0.0</Version>
    <Date>2027-01-02</Date>
    <Text>First version: eight models, eager and compiled, on CPU and CUDA.</Text>
  </Change>
  <Change>
    <Version>1.0.1</Version>
    <Date>2027-01-04</Date>
    <Text>On a Mac, Auto threads are the performance cores, as in Torch's own default. New: models of the user, and the options precision, layout and cuda-graph.</Text>
  </Change>
</PhoronixTestSuite>
