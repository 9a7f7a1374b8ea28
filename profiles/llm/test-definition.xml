<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>Text Generation</Title>
    <Description>Runs one language model with the same rounded weights on Transformers, ONNX Runtime GenAI, OpenVINO GenAI and llama.cpp, and checks its logits. Each request has fresh token ids and an empty cache. Prompt speed is the prompt's length over the time to the first token. Decoding speed counts the later tokens. The models in the menu have published sizes and seeded weights.</Description>
    <ResultScale>Tokens Per Second</ResultScale>
    <Proportion>HIB</Proportion>
    <Executable>llm_workload.py</Executable>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux, MacOSX</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Verified</Status>
    <InternalTags>SMP</InternalTags>
    <Maintainer>The pts-py authors</Maintainer>
    <Prepare>TRUE</Prepare>
    <EnvironmentSize>3500</EnvironmentSize>
    <PythonImports>numpy, gguf</PythonImports>
    <CpuIndex>https://download.pytorch.org/whl/cpu</CpuIndex>
  </TestProfile>
  <TestSettings>
    <Trials><Least>3</Least><Most>10</Most><CaseSeconds>12</CaseSeconds><TimeoutSeconds>3600</TimeoutSeconds></Trials>
    <DefaultCase>model=SmolLM2-135M</DefaultCase>
    <OnRequest>device=CPU; weights=f16</OnRequest>
    <OnRequest>device=CUDA,Intel GPU; weights=f32</OnRequest>
    <OnRequest>device=CUDA; backend=llama.cpp</OnRequest>
    <OnRequest>weights=int8</OnRequest>
    <Exclude>model=menu,folder; weights=Stored</Exclude>
    <Exclude>model=.gguf; weights=f32,f16,int8,int4</Exclude>
    <Exclude>backend=Transformers; weights=int8,int4,Stored</Exclude>
    <Exclude>backend=ONNX Runtime GenAI; weights=Stored</Exclude>
    <Exclude>backend=ONNX Runtime GenAI; device=CPU; weights=f16</Exclude>
    <Exclude>backend=ONNX Runtime GenAI; device=CUDA; weights=f32</Exclude>
    <Exclude>backend=OpenVINO GenAI; device=CUDA</Exclude>
    <Exclude>backend=Transformers,ONNX Runtime GenAI,llama.cpp; device=Intel GPU</Exclude>
    <Without>
      <Case>backend=Transformers</Case>
      <Packages>onnx, onnxruntime-genai-cuda, onnxruntime-gpu, llama-cpp-python</Packages>
    </Without>
    <Without>
      <Case>backend=ONNX Runtime GenAI</Case>
      <Packages>torch, transformers, llama-cpp-python</Packages>
    </Without>
    <Without>
      <Case>backend=llama.cpp</Case>
      <Packages>torch, transformers, onnx, onnxruntime-genai-cuda, onnxruntime-gpu</Packages>
    </Without>
    <Option>
      <DisplayName>Model</DisplayName>
      <Identifier>model</Identifier>
      <ArgumentPrefix>--model </ArgumentPrefix>
      <Accepts>file, folder, hub-file, hub-repository</Accepts>
      <Menu>
        <Entry><Name>SmolLM2-135M</Name><Value>smollm2-135m</Value></Entry>
        <Entry><Name>TinyLlama-1.1B</Name><Value>tinyllama-1.1b</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Prompt</DisplayName>
      <Identifier>prompt</Identifier>
      <ArgumentPrefix>--prompt </ArgumentPrefix>
      <Accepts>count</Accepts>
      <Menu>
        <Entry><Name>64</Name><Value>64</Value></Entry>
        <Entry><Name>256</Name><Value>256</Value></Entry>
        <Entry><Name>1024</Name><Value>1024</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Tokens</DisplayName>
      <Identifier>tokens</Identifier>
      <ArgumentPrefix>--tokens </ArgumentPrefix>
      <Accepts>count</Accepts>
      <Menu>
        <Entry><Name>16</Name><Value>16</Value></Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Batch</DisplayName>
      <Identifier>batch</Identifier>
      <ArgumentPrefix>--batch </ArgumentPrefix>
      <Accepts>count</Accepts>
      <Unlisted>TRUE</Unlisted>
      <Menu>
        <Entry><Name>1</Name><Value>1</Value></Entry>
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
      <DisplayName>Backend</DisplayName>
      <Identifier>backend</Identifier>
      <ArgumentPrefix>--backend </ArgumentPrefix>
      <Paired>Transformers</Paired>
      <Menu>
        <Entry><Name>Transformers</Name><Value>transformers</Value></Entry>
        <Entry>
          <Name>ONNX Runtime GenAI</Name>
          <Value>onnxruntime</Value>
          <Requirements>requirements-onnxruntime.txt</Requirements>
        </Entry>
        <Entry>
          <Name>OpenVINO GenAI</Name>
          <Value>openvino</Value>
          <Requirements>requirements-openvino.txt</Requirements>
        </Entry>
        <Entry>
          <Name>llama.cpp</Name>
          <Value>llama.cpp</Value>
          <Requirements>requirements-llama-cpp.txt</Requirements>
          <Needs>compiling</Needs>
        </Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Weights</DisplayName>
      <Identifier>weights</Identifier>
      <ArgumentPrefix>--weights </ArgumentPrefix>
      <Paired>f32</Paired>
      <Menu>
        <Entry><Name>f32</Name><Value>f32</Value></Entry>
        <Entry><Name>f16</Name><Value>f16</Value></Entry>
        <Entry><Name>int8</Name><Value>int8</Value></Entry>
        <Entry><Name>int4</Name><Value>int4</Value></Entry>
        <Entry><Name>Stored</Name><Value>stored</Value></Entry>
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
        <Entry><Name>Intel GPU</Name><Value>gpu</Value></Entry>
      </Menu>
    </Option>
  </TestSettings>
</PhoronixTestSuite>
