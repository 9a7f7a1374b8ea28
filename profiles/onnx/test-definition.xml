<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>ONNX Runtime</Title>
    <Description>Runs a model through ONNX Runtime, one request after another or several at once. The default models are generated with seeded weights and need no download; models of the ONNX Model Zoo are downloaded when chosen, and any .onnx file can be given. Loading, the first inference and the warm-up are kept out of the result.</Description>
    <ResultScale>Inferences Per Second</ResultScale>
    <Proportion>HIB</Proportion>
    <Executable>onnx_workload.py</Executable>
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
    <ProjectURL>https://onnxruntime.ai/</ProjectURL>
    <EnvironmentSize>800</EnvironmentSize>
    <PythonImports>onnxruntime</PythonImports>
  </TestProfile>
  <TestSettings>
    <DefaultCase>model=ResNet-50</DefaultCase>
    <DefaultCase>model=ResNet-50 int8</DefaultCase>
    <DefaultCase>model=Small CNN</DefaultCase>
    <DefaultCase>model=BERT-base</DefaultCase>
    <Exclude>device=CPU; memory=Device</Exclude>
    <Option>
      <DisplayName>Model</DisplayName>
      <Identifier>model</Identifier>
      <ArgumentPrefix>--model </ArgumentPrefix>
      <Accepts>file, hub-file</Accepts>
      <Menu>
        <Entry><Name>ResNet-50</Name><Value>resnet-50</Value></Entry>
        <Entry><Name>ResNet-50 int8</Name><Value>resnet-50-int8</Value></Entry>
        <Entry><Name>Small CNN</Name><Value>small-cnn</Value></Entry>
        <Entry><Name>BERT-base</Name><Value>bert-base</Value></Entry>
        <Entry><Name>BERT-base int8</Name><Value>bert-base-int8</Value></Entry>
        <Entry><Name>GPT-2 Small</Name><Value>gpt-2</Value></Entry>
        <Entry><Name>ViT</Name><Value>vit-b-16</Value></Entry>
        <Entry><Name>yolov4</Name><Value>yolov4.onnx</Value></Entry>
        <Entry><Name>fcn-resnet101-11</Name><Value>fcn-resnet101-11.onnx</Value></Entry>
        <Entry><Name>super-resolution-10</Name><Value>super-resolution-10.onnx</Value></Entry>
        <Entry><Name>bertsquad-12</Name><Value>bertsquad-12.onnx</Value></Entry>
        <Entry><Name>gpt2-10</Name><Value>gpt2-10.onnx</Value></Entry>
        <Entry><Name>ArcFace ResNet-100</Name><Value>arcfaceresnet100-8.onnx</Value></Entry>
        <Entry><Name>ResNet50 v1-12-int8</Name><Value>resnet50-v1-12-int8.onnx</Value></Entry>
        <Entry><Name>CaffeNet 12-int8</Name><Value>caffenet-12-int8.onnx</Value></Entry>
        <Entry><Name>Faster R-CNN R-50-FPN-int8</Name><Value>FasterRCNN-12-int8.onnx</Value></Entry>
      </Menu>
    </Option>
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
        <Entry>
          <Name>TensorRT</Name>
          <Value>tensorrt</Value>
          <Requirements>requirements-tensorrt.txt</Requirements>
          <Needs>nvidia-gpu</Needs>
        </Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Executor</DisplayName>
      <Identifier>executor</Identifier>
      <ArgumentPrefix>--executor </ArgumentPrefix>
      <Menu>
        <Entry><Name>Standard</Name><Value>standard</Value></Entry>
        <Entry><Name>Parallel</Name><Value>parallel</Value></Entry>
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
      <DisplayName>Concurrency</DisplayName>
      <Identifier>concurrency</Identifier>
      <ArgumentPrefix>--concurrency </ArgumentPrefix>
      <Message>Requests in flight at once</Message>
      <Accepts>count</Accepts>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>1</Name><Value>1</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Optimization</DisplayName>
      <Identifier>optimization</Identifier>
      <ArgumentPrefix>--optimization </ArgumentPrefix>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>All</Name><Value>all</Value></Entry>
        <Entry><Name>Extended</Name><Value>extended</Value></Entry>
        <Entry><Name>Basic</Name><Value>basic</Value></Entry>
        <Entry><Name>None</Name><Value>none</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Memory</DisplayName>
      <Identifier>memory</Identifier>
      <ArgumentPrefix>--memory </ArgumentPrefix>
      <Message>Where inputs and outputs stay between requests</Message>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>Host</Name><Value>host</Value></Entry>
        <Entry><Name>Device</Name><Value>device</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Provider Options</DisplayName>
      <Identifier>provider-options</Identifier>
      <ArgumentPrefix>--provider-options </ArgumentPrefix>
      <Message>KEY=VALUE pairs joined by +. A key with a dot is a session setting</Message>
      <Accepts>settings</Accepts>
      <Pattern>[\w.]+=[\w.:;-]+(,\d[\d;-]*|,[\w.]+:\d[\dx]*)*(\+[\w.]+=[\w.:;-]+(,\d[\d;-]*|,[\w.]+:\d[\dx]*)*)*</Pattern>
      <Unlisted>TRUE</Unlisted>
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
