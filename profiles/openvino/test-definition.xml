<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>OpenVINO</Title>
    <Description>Runs a model through OpenVINO, tuned for the latency of one request or for the throughput of several at once. FPS counts items, and the milliseconds are those of one request. The default models are generated with seeded weights and need no download; models of the Open Model Zoo are downloaded when chosen, and any ONNX or IR file can be given. The compute precision is set and read back.</Description>
    <ResultScale>FPS</ResultScale>
    <Proportion>HIB</Proportion>
    <Executable>openvino_workload.py</Executable>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.1.0</Version>
    <SoftwareType>Benchmark</SoftwareType>
    <License>Free</License>
    <Status>Verified</Status>
    <Maintainer>The pts-py authors</Maintainer>
    <SupportedPlatforms>Linux, MacOSX</SupportedPlatforms>
    <TestType>System</TestType>
    <InternalTags>SMP</InternalTags>
    <ProjectURL>https://www.openvino.ai/</ProjectURL>
    <EnvironmentSize>600</EnvironmentSize>
    <PythonImports>openvino</PythonImports>
    <Prepare>TRUE</Prepare>
  </TestProfile>
  <TestSettings>
    <DefaultCase>model=ResNet-50; hint=Latency</DefaultCase>
    <DefaultCase>model=ResNet-50; hint=Throughput</DefaultCase>
    <DefaultCase>model=ResNet-50 int8; hint=Latency</DefaultCase>
    <Option>
      <DisplayName>Model</DisplayName>
      <Identifier>model</Identifier>
      <ArgumentPrefix>--model </ArgumentPrefix>
      <Accepts>file, hub-file</Accepts>
      <Menu>
        <Entry><Name>ResNet-50</Name><Value>resnet-50</Value></Entry>
        <Entry><Name>ResNet-50 int8</Name><Value>resnet-50-int8</Value></Entry>
        <Entry><Name>Small CNN</Name><Value>small-cnn</Value></Entry>
        <Entry><Name>MobileNetV2</Name><Value>mobilenet-v2</Value></Entry>
        <Entry><Name>MobileNetV2-SSD</Name><Value>mobilenet-v2-ssd</Value></Entry>
        <Entry><Name>YOLOv5s</Name><Value>yolov5s</Value></Entry>
        <Entry><Name>BERT-base</Name><Value>bert-base</Value></Entry>
        <Entry><Name>GPT-2 Small</Name><Value>gpt-2</Value></Entry>
        <Entry><Name>ViT</Name><Value>vit-b-16</Value></Entry>
        <Entry><Name>Face Detection FP16</Name><Value>face-detection-0206-FP16.xml</Value></Entry>
        <Entry><Name>Face Detection FP16-INT8</Name><Value>face-detection-0206-FP16-INT8.xml</Value></Entry>
        <Entry><Name>Machine Translation EN To DE FP16</Name><Value>machine-translation-nar-en-de-0002-FP16.xml</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Device</DisplayName>
      <Identifier>device</Identifier>
      <ArgumentPrefix>--device </ArgumentPrefix>
      <Message>CPU, GPU, NPU, or one of several GPUs as GPU.1</Message>
      <Pattern>GPU\.[1-9][0-9]?</Pattern>
      <Menu>
        <Entry><Name>CPU</Name><Value>CPU</Value></Entry>
        <Entry><Name>GPU</Name><Value>GPU</Value></Entry>
        <Entry><Name>NPU</Name><Value>NPU</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Float Precision</DisplayName>
      <Identifier>precision</Identifier>
      <ArgumentPrefix>--precision </ArgumentPrefix>
      <Message>What the layers that are not quantised compute in. Auto is the device's own choice</Message>
      <Menu>
        <Entry><Name>f32</Name><Value>f32</Value></Entry>
        <Entry><Name>bf16</Name><Value>bf16</Value></Entry>
        <Entry><Name>f16</Name><Value>f16</Value></Entry>
        <Entry><Name>Auto</Name><Value>auto</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Hint</DisplayName>
      <Identifier>hint</Identifier>
      <ArgumentPrefix>--hint </ArgumentPrefix>
      <Menu>
        <Entry><Name>Latency</Name><Value>latency</Value></Entry>
        <Entry><Name>Throughput</Name><Value>throughput</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Batch</DisplayName>
      <Identifier>batch</Identifier>
      <ArgumentPrefix>--batch </ArgumentPrefix>
      <Accepts>count, batch</Accepts>
      <Menu>
        <Entry><Name>1</Name><Value>1</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Threads</DisplayName>
      <Identifier>threads</Identifier>
      <ArgumentPrefix>--threads </ArgumentPrefix>
      <Accepts>count</Accepts>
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
      <DisplayName>Operators</DisplayName>
      <Identifier>operators</Identifier>
      <ArgumentPrefix>--operators </ArgumentPrefix>
      <Message>A shared library of custom operators. It is code, and runs in each trial</Message>
      <Accepts>file</Accepts>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>None</Name><Value></Value></Entry>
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
  </TestSettings>
</PhoronixTestSuite>
