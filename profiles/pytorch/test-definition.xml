<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>PyTorch</Title>
    <Description>Runs a model with seeded weights, or your own, through PyTorch in inference mode, eagerly or after torch.compile, at the batch size that was chosen. Unless the description says otherwise, images are 224 pixels square and texts 128 tokens long.</Description>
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
    <Without>
      <Case>model=menu</Case>
      <Packages>transformers, cloudpickle</Packages>
    </Without>
    <Exclude>device=CPU; cuda-graph=On</Exclude>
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
      <Accepts>count, batch</Accepts>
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
      <Accepts>file, folder, function, hub-repository</Accepts>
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
    <Option>
      <DisplayName>Shape</DisplayName>
      <Identifier>shape</Identifier>
      <ArgumentPrefix>--shape </ArgumentPrefix>
      <Message>Sizes of free dimensions, as sequence_length:128, 1x3x224x224 or input_ids:1x128+attention_mask:1x128</Message>
      <Accepts>shapes</Accepts>
      <!-- A name that comes again after a comma starts another case. -->
      <Pattern>\d+(?:\s*[xX×]\s*\d+)+|(?!([^:=,]+)[:=][^,]*,\s*\1[:=])[\w./:][\w./:-]*\s*[:=]\s*\d+(\s*[xX×]\s*\d+)*(\s*[+,;]\s*[\w./:][\w./:-]*\s*[:=]\s*\d+(\s*[xX×]\s*\d+)*)*</Pattern>
      <Unlisted>TRUE</Unlisted>
    </Option>
    <Option>
      <DisplayName>Inputs</DisplayName>
      <Identifier>inputs</Identifier>
      <ArgumentPrefix>--inputs </ArgumentPrefix>
      <Message>Real inputs, as an .npz file with one array for each input's name</Message>
      <Accepts>file</Accepts>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>Seeded</Name><Value></Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Input Values</DisplayName>
      <Identifier>input</Identifier>
      <ArgumentPrefix>--input </ArgumentPrefix>
      <Message>The values of small inputs, as scales:0.667+1+0.8+speaker:3. NAME:none leaves an optional input out, and NAME:seeded accepts made-up values</Message>
      <Accepts>values</Accepts>
      <Pattern>[\w./][\w./:-]*:[\w.-]+(\+[\w./:-]+)*</Pattern>
      <Unlisted>TRUE</Unlisted>
    </Option>
    <Option>
      <DisplayName>Layout</DisplayName>
      <Identifier>layout</Identifier>
      <ArgumentPrefix>--layout </ArgumentPrefix>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>Plain</Name><Value>plain</Value></Entry>
        <Entry><Name>Channels last</Name><Value>channels-last</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>CUDA Graph</DisplayName>
      <Identifier>cuda-graph</Identifier>
      <ArgumentPrefix>--cuda-graph </ArgumentPrefix>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>Off</Name><Value>off</Value></Entry>
        <Entry><Name>On</Name><Value>on</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Concurrency</DisplayName>
      <Identifier>concurrency</Identifier>
      <ArgumentPrefix>--concurrency </ArgumentPrefix>
      <Message>Workers, each of which answers one request at a time</Message>
      <Accepts>count</Accepts>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>1</Name><Value>1</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Rate</DisplayName>
      <Identifier>rate</Identifier>
      <ArgumentPrefix>--rate </ArgumentPrefix>
      <Message>Requests a second, such as 50 or 2.5, which arrive at random whether or not the last was answered</Message>
      <Accepts>rate</Accepts>
      <Pattern>[1-9][0-9]{0,5}(\.[0-9]{0,5}[1-9])?|0\.[0-9]{0,5}[1-9]</Pattern>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>Back to back</Name><Value></Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Precision</DisplayName>
      <Identifier>precision</Identifier>
      <ArgumentPrefix>--precision </ArgumentPrefix>
      <Paired>f32</Paired>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>f32</Name><Value>f32</Value></Entry>
        <Entry><Name>bf16</Name><Value>bf16</Value></Entry>
        <Entry><Name>f16</Name><Value>f16</Value></Entry>
        <Entry><Name>int8</Name><Value>int8</Value></Entry>
      </Menu>
    </Option>
  </TestSettings>
</PhoronixTestSuite>
