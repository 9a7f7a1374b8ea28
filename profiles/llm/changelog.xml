<?xml version="1.0"?>
<PhoronixTestSuite>
  <Change>
    <Version>1.0.0</Version>
    <Date>2027-01-04</Date>
    <Text>First version: two generated models and the user's own on Transformers, ONNX Runtime GenAI, OpenVINO GenAI and llama.cpp.</Text>
  </Change>
</PhoronixTestSuite>
