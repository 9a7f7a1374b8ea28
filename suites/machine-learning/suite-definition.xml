<?xml version="1.0"?>
<PhoronixTestSuite>
  <SuiteInformation>
    <Title>Machine Learning</Title>
    <Version>1.0.0</Version>
    <TestType>System</TestType>
    <Description>Inference with every bundled framework, and the libraries beneath them.</Description>
    <Maintainer>The pts-py authors</Maintainer>
  </SuiteInformation>
  <Execute><Test>py/onnx</Test></Execute>
  <Execute><Test>py/pytorch</Test></Execute>
  <Execute><Test>py/openvino</Test></Execute>
  <Execute><Test>py/onednn</Test></Execute>
  <Execute><Test>py/numpy</Test></Execute>
  <Execute><Test>py/backends</Test></Execute>
  <Execute><Test>py/llm</Test></Execute>
</PhoronixTestSuite>
