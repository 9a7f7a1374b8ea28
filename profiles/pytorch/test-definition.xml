<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>PyTorch</Title>
    <Description>Runs a model with seeded weights through PyTorch in inference mode, eagerly or after torch.compile, at the batch size that was chosen. Images are 224 pixels square, and BERT reads 128 tokens.</Description>
    <ResultScale>batches/sec</ResultScale>
    <Proportion>HIB</Proportion>
    <Executable>pytorch_workload.py</Executable>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.0.1</Version>
    <SupportedPlatforms>Linux, MacOSX</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Verified</Status>
    <InternalTags>SMP</InternalTags>
    <Maintainer>The pts-py authors</Maintainer>
    <Prepare>TRUE</Prepare>
    <ProjectURL>https://pytorch.org/</ProjectURL>
    <EnvironmentSize>1200</EnvironmentSize>
    <PythonImports>torch</PythonImports>
    <CpuIndex>https://download.pytorch.org/whl/cpu</CpuIndex>
  </TestProfile>
  <TestSettings>
    <DefaultCase>model=ResNet-50; batch=1</DefaultCase>
    <DefaultCase>model=MobileNetV2; batch=16</DefaultCase>
    <Option>
      <DisplayName>Device</DisplayName>
      <Identifier>device</Identifier>
      <ArgumentPrefix>--device </ArgumentPrefix>
      <Menu>
        <Entry><Name>CPU</Name><Value>cpu</Value></Entry>
        <Entry>
          <Name>CUDA</Name>
          <Value>cuda</Value>
          <Requirements>requirements-cuda.txt</Requirements>
          <Needs>nvidia-gpu</Needs>
        </Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Batch Size</DisplayName>
      <Identifier>batch</Identifier>
      <ArgumentPrefix>--batch </ArgumentPrefix>
      <Accepts>count</Accepts>
      <Menu>
        <Entry><Name>1</Name><Value>1</Value></Entry>
        <Entry><Name>16</Name><Value>16</Value></Entry>
        <Entry><Name>32</Name><Value>32</Value></Entry>
        <Entry><Name>64</Name><Value>64</Value></Entry>
        <Entry><Name>256</Name><Value>256</Value></Entry>
        <Entry><Name>512</Name><Value>512</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Model</DisplayName>
      <Identifier>model</Identifier>
      <ArgumentPrefix>--model </ArgumentPrefix>
      <Menu>
        <Entry><Name>ResNet-50</Name><Value>resnet-50</Value></Entry>
        <Entry><Name>ResNet-152</Name><Value>resnet-152</Value></Entry>
        <Entry><Name>Efficientnet_v2_l</Name><Value>efficientnet-v2-l</Value></Entry>
        <Entry><Name>MobileNetV2</Name><Value>mobilenet-v2</Value></Entry>
        <Entry><Name>MobileNetV2-SSD</Name><Value>mobilenet-v2-ssd</Value></Entry>
        <Entry><Name>YOLOv5s</Name><Value>yolov5s</Value></Entry>
        <Entry><Name>ViT</Name><Value>vit-b-16</Value></Entry>
        <Entry><Name>BERT</Name><Value>bert-base</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Mode</DisplayName>
      <Identifier>mode</Identifier>
      <ArgumentPrefix>--mode </ArgumentPrefix>
      <Menu>
        <Entry><Name>Eager</Name><Value>eager</Value></Entry>
        <Entry><Name>Compiled</Name><Value>compiled</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Threads</DisplayName>
      <Identifier>threads</Identifier>
      <ArgumentPrefix>--threads </ArgumentPrefix>
      <Accepts>count</Accepts>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>Auto</Name><Value>auto</Value></Entry>
      </Menu>
    </Option>
  </TestSettings>
</PhoronixTestSuite>
