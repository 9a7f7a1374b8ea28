<?xml version="1.0" encoding="UTF-8"?>
<PhoronixTestSuite>
  <Generated>
    <Title>backends</Title>
    <LastModified>2027-01-04 12:15:43</LastModified>
    <TestClient>pts-py v0.1.0</TestClient>
    <Description></Description>
    <Notes></Notes>
  </Generated>
  <System>
    <Identifier>box</Identifier>
    <Hardware>Processor: AMD EPYC (2 Cores), Chipset: Intel Device 0d57, Memory: 24GB, Disk: 275GB</Hardware>
    <Software>OS: Debian 12, Kernel: 6.18.44-fc-v5939 (x86_64), Compiler: GCC 12.2.0 + CUDA 13.0, File-System: ext4, System Layer: Docker + VM</Software>
    <User></User>
    <TimeStamp>2027-01-04 12:15:39</TimeStamp>
    <TestClientVersion>0.1.0</TestClientVersion>
    <Notes></Notes>
    <JSON>{"cpu-family":"Zen 3","cpu-extensions":"SSE 4.2 + AVX + AVX2","cpu-microcode":"0x1000065","python":"Python 3.11.7","disk-scheduler":"MQ-DEADLINE","disk-mount-options":"discard,relatime,rw","kernel-parameters":"mitigations=auto,no_guest_host,no_guest_guest","kernel-extra-details":"Transparent Huge Pages: madvise","security":"gather_data_sampling: Not affected + ghostwrite: Not affected + indirect_target_selection: Not affected + itlb_multihit: Not affected + l1tf: Not affected + mds: Not affected + meltdown: Not affected + mmio_stale_data: Not affected + old_microcode: Not affected + reg_file_data_sampling: Not affected + retbleed: Not affected + spec_rstack_overflow: Mitigation of Safe RET + spec_store_bypass: Mitigation of Speculative Store Bypass disabled via prctl + spectre_v1: Mitigation of usercopy/swapgs barriers and __user pointer sanitization + spectre_v2: Mitigation of Retpolines; IBPB: conditional; IBRS_FW; STIBP: disabled; RSB filling; PBRSB-eIBRS: Not affected; BHI: Not affected + srbds: Not affected + tsa: Mitigation of Clear CPU buffers: user/kernel boundary + tsx_async_abort: Not affected + vmscape: Not affected","pts-py":"{\"format\":1,\"id\":\"adc7e8a65fc1f338-0\",\"virtual\":true,\"probe\":{\"version\":1,\"threads\":2,\"kernels\":{\"sync\":[0.048205,0.033445],\"gemm\":[5.2874,4.933]},\"library\":\"numpy 2.4.6\"},\"skipped\":[{\"title\":\"Inference Backends\",\"description\":\"Model: mlp.onnx@0a69aa1c3d81 - Device: CPU - Batch: 1 - Threads: 1 - Shape: seq:64 - Backend: Torch\",\"reason\":\"Torch does not run ONNX files\"},{\"title\":\"Inference Backends\",\"description\":\"Model: mlp.onnx@0a69aa1c3d81 - Device: CPU - Batch: 1 - Threads: 1 - Shape: seq:64 - Backend: OpenVINO bf16\",\"reason\":\"OpenVINO cannot compute in bf16 on this CPU\"},{\"title\":\"Inference Backends\",\"description\":\"Model: mlp.onnx@0a69aa1c3d81 - Device: CPU - Batch: 1 - Threads: 1 - Shape: seq:64 - Backend: OpenVINO f16\",\"reason\":\"OpenVINO cannot compute in f16 on this CPU\"}],\"seed\":1362300117,\"duration_s\":3.2,\"install_s\":{\"py/backends-1.0.0\":18.1},\"packages\":{\"py/backends-1.0.0\":{\"filelock\":\"4.7.0\",\"flatbuffers\":\"26.12.11\",\"fsspec\":\"2026.9.0\",\"jinja2\":\"3.1.6\",\"markupsafe\":\"3.0.4\",\"ml-dtypes\":\"0.7.0\",\"mpmath\":\"1.3.0\",\"networkx\":\"3.6.1\",\"numpy\":\"2.4.6\",\"onnx\":\"1.24.0\",\"onnxruntime\":\"1.32.0\",\"openvino\":\"2026.5.1\",\"openvino-telemetry\":\"2026.5.1\",\"packaging\":\"26.4\",\"protobuf\":\"7.37.1\",\"python\":\"3.11.7\",\"setuptools\":\"84.2.1\",\"sympy\":\"1.14.0\",\"torch\":\"2.13.0+cpu\",\"typing-extensions\":\"4.16.0\"}}}"}</JSON>
  </System>
  <Result>
    <Identifier>py/backends-1.0.0</Identifier>
    <Title>Inference Backends</Title>
    <AppVersion></AppVersion>
    <Arguments>--model mlp.onnx@0a69aa1c3d81 --device cpu --batch 1 --threads 1 --shape seq:64 --backend onnxruntime</Arguments>
    <Description>Model: mlp.onnx@0a69aa1c3d81 - Device: CPU - Batch: 1 - Threads: 1 - Shape: seq:64 - Backend: ONNX Runtime</Description>
    <Scale>Items Per Second</Scale>
    <Proportion>HIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry>
        <Identifier>box</Identifier>
        <Value>67360.5</Value>
        <RawString>68041.70639645743:66679.29453308033</RawString>
        <JSON>{"test-run-times":"0.40:0.32","pts-py":{"format":1,"stop":"fixed","rounds":[0,1],"version":"1.32.0","options":{"Model":"mlp.onnx@0a69aa1c3d81","Device":"CPU","Batch":"1","Threads":"1","Shape":"seq:64","Backend":"ONNX Runtime"},"paired_option":{"name":"Backend","baseline":"Torch"},"settings":{"Input shape":"x:1x64x64","Seed":"0","Inputs repeat":"yes","Device":"CPU","Threads":"1","Execution mode":"ORT_SEQUENTIAL","Graph optimization":"ORT_ENABLE_ALL"},"details":{"Load time (ms)":7.92988,"First inference (ms)":0.624729,"Warm-up iterations":1487.0,"Latency p50 (ms)":0.014487,"Latency p90 (ms)":0.014909,"Latency p99 (ms)":0.0288546},"peak_memory_mb":74.3,"conditions":{"Other processes' CPU (%)":[20.3,0.0],"Steal (%)":[0.0,0.0],"Quota throttling (%)":[0.0,0.0],"Swapped (MB)":[0.0,0.0]},"disturbances":["Other processes used up to 20% of the CPUs in 1 of 2 trials."]}}</JSON>
      </Entry>
    </Data>
  </Result>
  <Result>
    <Identifier>py/backends-1.0.0</Identifier>
    <Title>Inference Backends</Title>
    <AppVersion></AppVersion>
    <Arguments>--model mlp.onnx@0a69aa1c3d81 --device cpu --batch 1 --threads 1 --shape seq:64 --backend openvino</Arguments>
    <Description>Model: mlp.onnx@0a69aa1c3d81 - Device: CPU - Batch: 1 - Threads: 1 - Shape: seq:64 - Backend: OpenVINO f32</Description>
    <Scale>Items Per Second</Scale>
    <Proportion>HIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry>
        <Identifier>box</Identifier>
        <Value>49441</Value>
        <RawString>49903.61233759153:48978.47089215074</RawString>
        <JSON>{"test-run-times":"1.34:1.19","pts-py":{"format":1,"stop":"fixed","rounds":[0,1],"version":"2026.5.1","options":{"Model":"mlp.onnx@0a69aa1c3d81","Device":"CPU","Batch":"1","Threads":"1","Shape":"seq:64","Backend":"OpenVINO f32"},"paired_option":{"name":"Backend","baseline":"Torch"},"settings":{"Input shape":"x:1x64x64","Seed":"0","Inputs repeat":"yes","Device":"CPU","Hint":"latency","Precision":"f32","Threads":"1","Concurrent requests":"1","Layer types":"1 f32"},"details":{"Load time (ms)":36.0189,"First inference (ms)":1.69622,"Warm-up iterations":1423.0,"Latency p50 (ms)":0.019326,"Latency p90 (ms)":0.0210211,"Latency p99 (ms)":0.036539},"peak_memory_mb":138.7,"conditions":{"Other processes' CPU (%)":[12.0,0.0],"Steal (%)":[6.0,0.0],"Quota throttling (%)":[0.0,0.0],"Swapped (MB)":[0.0,0.0]},"disturbances":["Other processes used up to 12% of the CPUs in 1 of 2 trials.","The hypervisor withheld up to 6% of CPU time in 1 of 2 trials."],"agreement":{"against":"ONNX Runtime","cosine":0.9999999999999992,"largest_error":0.0}}}</JSON>
      </Entry>
    </Data>
  </Result>
</PhoronixTestSuite>
