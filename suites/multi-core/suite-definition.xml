<?xml version="1.0"?>
<PhoronixTestSuite>
  <SuiteInformation>
    <Title>Multi-Core</Title>
    <Version>1.0.0</Version>
    <TestType>Processor</TestType>
    <Description>Tests that use every core.</Description>
    <Maintainer>The pts-py authors</Maintainer>
  </SuiteInformation>
  <Execute><Test>py/onnx</Test></Execute>
  <Execute><Test>py/pytorch</Test></Execute>
  <Execute><Test>py/openvino</Test></Execute>
  <Execute><Test>py/onednn</Test></Execute>
  <Execute><Test>py/llm</Test></Execute>
</PhoronixTestSuite>
