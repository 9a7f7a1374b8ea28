<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>Inference Backends</Title>
    <Description>Runs the same weights on the same inputs through Torch (eager or compiled), ONNX Runtime and an optimised backend (OpenVINO on a CPU, TensorRT on a GPU), back to back in each round, to show which runtime to ship. Figures count images or queries, not batches. Unless the description says otherwise, images are 224 pixels square and BERT reads 128 tokens.</Description>
    <ResultScale>FPS</ResultScale>
    <Proportion>HIB</Proportion>
    <Executable>backends_workload.py</Executable>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.1.0</Version>
    <SupportedPlatforms>Linux, MacOSX</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Verified</Status>
    <InternalTags>SMP</InternalTags>
    <Maintainer>The pts-py authors</Maintainer>
    <Prepare>TRUE</Prepare>
    <ProjectURL>https://onnx.ai/</ProjectURL>
    <EnvironmentSize>1700</EnvironmentSize>
    <PythonImports>numpy</PythonImports>
    <CpuIndex>https://download.pytorch.org/whl/cpu</CpuIndex>
  </TestProfile>
  <TestSettings>
    <DefaultCase>model=ResNet-50</DefaultCase>
    <DefaultCase>model=MobileNetV2</DefaultCase>
    <OnRequest>model=menu; backend=Torch compiled</OnRequest>
    <OnRequest>model=.onnx,.ort,.xml; backend=Torch,Torch compiled,Torch f16</OnRequest>
    <OnRequest>model=.xml; backend=ONNX Runtime</OnRequest>
    <OnRequest>model=.ort; backend=OpenVINO,OpenVINO f32,OpenVINO bf16,OpenVINO f16</OnRequest>
    <OnRequest>device=CPU; backend=Torch f16,ONNX Runtime f16</OnRequest>
    <Without>
      <Case>model=.onnx,.ort,.xml</Case>
      <Packages>torch, transformers, onnxscript, cloudpickle</Packages>
    </Without>
    <!-- transformers takes longer to import with NNCF's packages beside it. -->
    <Without>
      <Case>model=menu,folder,function,.pt2; precision=f32,bf16,f16</Case>
      <Packages>nncf</Packages>
    </Without>
    <Exclude>device=CPU; backend=TensorRT</Exclude>
    <Exclude>device=CPU; cuda-graph=On</Exclude>
    <Exclude>device=CUDA; backend=OpenVINO</Exclude>
    <Exclude>device=CUDA; precision=int8</Exclude>
    <Exclude>model=ResNet-50; resolution=640</Exclude>
    <Exclude>model=MobileNetV2; resolution=640</Exclude>
    <Exclude>model=MobileNetV2-SSD; resolution=640</Exclude>
    <Exclude>model=ViT; resolution=640</Exclude>
    <Exclude>model=BERT; resolution=640</Exclude>
    <Exclude>model=ResNet-50; sequence=384</Exclude>
    <Exclude>model=MobileNetV2; sequence=384</Exclude>
    <Exclude>model=MobileNetV2-SSD; sequence=384</Exclude>
    <Exclude>model=YOLOv5s; sequence=384</Exclude>
    <Exclude>model=ViT; sequence=384</Exclude>
    <Option>
      <DisplayName>Model</DisplayName>
      <Identifier>model</Identifier>
      <ArgumentPrefix>--model </ArgumentPrefix>
      <Accepts>file, folder, function, hub-file, hub-repository</Accepts>
      <Menu>
        <Entry><Name>ResNet-50</Name><Value>resnet-50</Value></Entry>
        <Entry><Name>MobileNetV2</Name><Value>mobilenet-v2</Value></Entry>
        <Entry><Name>MobileNetV2-SSD</Name><Value>mobilenet-v2-ssd</Value></Entry>
        <Entry><Name>YOLOv5s</Name><Value>yolov5s</Value></Entry>
        <Entry><Name>ViT</Name><Value>vit-b-16</Value></Entry>
        <Entry><Name>BERT</Name><Value>bert-base</Value></Entry>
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
      </Menu>
    </Option>
    <Option>
      <DisplayName>Batch</DisplayName>
      <Identifier>batch</Identifier>
      <ArgumentPrefix>--batch </ArgumentPrefix>
      <Accepts>count, batch</Accepts>
      <Menu>
        <Entry><Name>1</Name><Value>1</Value></Entry>
        <Entry><Name>8</Name><Value>8</Value></Entry>
        <Entry><Name>16</Name><Value>16</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Resolution</DisplayName>
      <Identifier>resolution</Identifier>
      <ArgumentPrefix>--resolution </ArgumentPrefix>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>224</Name><Value>224</Value></Entry>
        <Entry><Name>640</Name><Value>640</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Sequence Length</DisplayName>
      <Identifier>sequence</Identifier>
      <ArgumentPrefix>--sequence </ArgumentPrefix>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>128</Name><Value>128</Value></Entry>
        <Entry><Name>384</Name><Value>384</Value></Entry>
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
        <Entry><Name>Auto</Name><Value>auto</Value></Entry>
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
        <Entry><Name>Auto</Name><Value>auto</Value></Entry>
        <Entry><Name>On</Name><Value>on</Value></Entry>
        <Entry><Name>Off</Name><Value>off</Value></Entry>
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
      <DisplayName>Backend</DisplayName>
      <Identifier>backend</Identifier>
      <ArgumentPrefix>--backend </ArgumentPrefix>
      <Paired>Torch</Paired>
      <Menu>
        <Entry><Name>Torch</Name><Value>torch</Value></Entry>
        <Entry><Name>Torch compiled</Name><Value>torch-compiled</Value></Entry>
        <Entry><Name>ONNX Runtime</Name><Value>onnxruntime</Value></Entry>
        <Entry><Name>OpenVINO</Name><Value>openvino</Value></Entry>
        <Entry>
          <Name>TensorRT</Name>
          <Value>tensorrt</Value>
          <Requirements>requirements-tensorrt.txt</Requirements>
        </Entry>
        <Entry><Name>Torch f16</Name><Value>torch-f16</Value><Means>backend=Torch; precision=f16</Means></Entry>
        <Entry><Name>ONNX Runtime f16</Name><Value>onnxruntime-f16</Value><Means>backend=ONNX Runtime; precision=f16</Means></Entry>
        <Entry><Name>OpenVINO f32</Name><Value>openvino-f32</Value><Means>backend=OpenVINO; precision=f32</Means></Entry>
        <Entry><Name>OpenVINO bf16</Name><Value>openvino-bf16</Value><Means>backend=OpenVINO; precision=bf16</Means></Entry>
        <Entry><Name>OpenVINO f16</Name><Value>openvino-f16</Value><Means>backend=OpenVINO; precision=f16</Means></Entry>
        <Entry><Name>TensorRT f16</Name><Value>tensorrt-f16</Value><Means>backend=TensorRT; precision=f16</Means></Entry>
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
