<?xml version="1.0" encoding="UTF-8"?>
<PhoronixTestSuite>
  <Generated>
    <Title>variants</Title>
    <LastModified>2027-01-04 12:15:16</LastModified>
    <TestClient>pts-py v0.1.0</TestClient>
    <Description></Description>
    <Notes></Notes>
  </Generated>
  <System>
    <Identifier>a</Identifier>
    <Hardware>Processor: AMD EPYC (2 Cores), Chipset: Intel Device 0d57, Memory: 24GB, Disk: 275GB</Hardware>
    <Software>OS: Debian 12, Kernel: 6.18.44-fc-v5939 (x86_64), Compiler: GCC 12.2.0 + CUDA 13.0, File-System: ext4, System Layer: Docker + VM</Software>
    <User></User>
    <TimeStamp>2027-01-04 12:15:13</TimeStamp>
    <TestClientVersion>0.1.0</TestClientVersion>
    <Notes></Notes>
    <JSON>{"cpu-family":"Zen 3","cpu-extensions":"SSE 4.2 + AVX + AVX2","cpu-microcode":"0x1000065","python":"Python 3.11.7","disk-scheduler":"MQ-DEADLINE","disk-mount-options":"discard,relatime,rw","kernel-parameters":"mitigations=auto,no_guest_host,no_guest_guest","kernel-extra-details":"Transparent Huge Pages: madvise","security":"gather_data_sampling: Not affected + ghostwrite: Not affected + indirect_target_selection: Not affected + itlb_multihit: Not affected + l1tf: Not affected + mds: Not affected + meltdown: Not affected + mmio_stale_data: Not affected + old_microcode: Not affected + reg_file_data_sampling: Not affected + retbleed: Not affected + spec_rstack_overflow: Mitigation of Safe RET + spec_store_bypass: Mitigation of Speculative Store Bypass disabled via prctl + spectre_v1: Mitigation of usercopy/swapgs barriers and __user pointer sanitization + spectre_v2: Mitigation of Retpolines; IBPB: conditional; IBRS_FW; STIBP: disabled; RSB filling; PBRSB-eIBRS: Not affected; BHI: Not affected + srbds: Not affected + tsa: Mitigation of Clear CPU buffers: user/kernel boundary + tsx_async_abort: Not affected + vmscape: Not affected","pts-py":"{\"format\":1,\"id\":\"7a5a7b63309d8bb5-0\",\"pairing\":\"7a5a7b63309d8bb5\",\"virtual\":true,\"probe\":{\"version\":1,\"threads\":2,\"kernels\":{\"sync\":[0.05349,0.05349,0.051096],\"gemm\":[5.1759,5.1759,5.1391]},\"library\":\"numpy 2.4.6\"},\"seed\":1332401484,\"duration_s\":0.9,\"install_s\":{\"py/onnx-1.0.0\":4.0},\"packages\":{\"py/onnx-1.0.0\":{\"flatbuffers\":\"26.12.11\",\"ml-dtypes\":\"0.7.0\",\"numpy\":\"2.4.6\",\"onnx\":\"1.24.0\",\"onnxruntime\":\"1.32.0\",\"packaging\":\"26.4\",\"protobuf\":\"7.37.1\",\"python\":\"3.11.7\"}}}"}</JSON>
  </System>
  <System>
    <Identifier>b</Identifier>
    <Hardware>Processor: AMD EPYC (2 Cores), Chipset: Intel Device 0d57, Memory: 24GB, Disk: 275GB</Hardware>
    <Software>OS: Debian 12, Kernel: 6.18.44-fc-v5939 (x86_64), Compiler: GCC 12.2.0 + CUDA 13.0, File-System: ext4, System Layer: Docker + VM</Software>
    <User></User>
    <TimeStamp>2027-01-04 12:15:13</TimeStamp>
    <TestClientVersion>0.1.0</TestClientVersion>
    <Notes></Notes>
    <JSON>{"cpu-family":"Zen 3","cpu-extensions":"SSE 4.2 + AVX + AVX2","cpu-microcode":"0x1000065","python":"Python 3.11.7","disk-scheduler":"MQ-DEADLINE","disk-mount-options":"discard,relatime,rw","kernel-parameters":"mitigations=auto,no_guest_host,no_guest_guest","kernel-extra-details":"Transparent Huge Pages: madvise","security":"gather_data_sampling: Not affected + ghostwrite: Not affected + indirect_target_selection: Not affected + itlb_multihit: Not affected + l1tf: Not affected + mds: Not affected + meltdown: Not affected + mmio_stale_data: Not affected + old_microcode: Not affected + reg_file_data_sampling: Not affected + retbleed: Not affected + spec_rstack_overflow: Mitigation of Safe RET + spec_store_bypass: Mitigation of Speculative Store Bypass disabled via prctl + spectre_v1: Mitigation of usercopy/swapgs barriers and __user pointer sanitization + spectre_v2: Mitigation of Retpolines; IBPB: conditional; IBRS_FW; STIBP: disabled; RSB filling; PBRSB-eIBRS: Not affected; BHI: Not affected + srbds: Not affected + tsa: Mitigation of Clear CPU buffers: user/kernel boundary + tsx_async_abort: Not affected + vmscape: Not affected","pts-py":"{\"format\":1,\"id\":\"7a5a7b63309d8bb5-1\",\"pairing\":\"7a5a7b63309d8bb5\",\"variant\":[\"env=X\"],\"virtual\":true,\"probe\":{\"version\":1,\"threads\":2,\"kernels\":{\"sync\":[0.05349,0.05349,0.051096],\"gemm\":[5.1759,5.1759,5.1391]},\"library\":\"numpy 2.4.6\"},\"seed\":1332401484,\"duration_s\":0.9,\"install_s\":{\"py/onnx-1.0.0\":4.0},\"packages\":{\"py/onnx-1.0.0\":{\"flatbuffers\":\"26.12.11\",\"ml-dtypes\":\"0.7.0\",\"numpy\":\"2.4.6\",\"onnx\":\"1.24.0\",\"onnxruntime\":\"1.32.0\",\"packaging\":\"26.4\",\"protobuf\":\"7.37.1\",\"python\":\"3.11.7\"}}}"}</JSON>
  </System>
  <Result>
    <Identifier>py/onnx-1.0.0</Identifier>
    <Title>ONNX Runtime</Title>
    <AppVersion></AppVersion>
    <Arguments>--model mlp.onnx@0a69aa1c3d81 --device cpu --executor standard --batch 2 --threads 1 --shape seq:64</Arguments>
    <Description>Model: mlp.onnx@0a69aa1c3d81 - Device: CPU - Executor: Standard - Batch: 2 - Threads: 1 - Shape: seq:64</Description>
    <Scale>Inferences Per Second</Scale>
    <Proportion>HIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry>
        <Identifier>a</Identifier>
        <Value>47706.7</Value>
        <RawString>48113.56673502467:47219.666156990694:47786.78920567761</RawString>
        <JSON>{"test-run-times":"0.31:0.32:0.31","pts-py":{"format":1,"stop":"fixed","rounds":[0,1,2],"version":"1.32.0","options":{"Model":"mlp.onnx@0a69aa1c3d81","Device":"CPU","Executor":"Standard","Batch":"2","Threads":"1","Shape":"seq:64"},"settings":{"Device":"CPU","Threads":"1","Execution mode":"ORT_SEQUENTIAL","Graph optimization":"ORT_ENABLE_ALL","Concurrent requests":"1","Input shape":"x:2x64x64","Seed":"0","Inputs repeat":"yes"},"details":{"Load time (ms)":3.39975,"First inference (ms)":0.269812,"Warm-up iterations":1054.67,"Items per second":95413.3,"Latency p50 (ms)":0.020168,"Latency p90 (ms)":0.0207881,"Latency p99 (ms)":0.0352861},"peak_memory_mb":78.5,"conditions":{"Other processes' CPU (%)":[0.0,0.0,0.0],"Steal (%)":[0.0,0.0,0.0],"Quota throttling (%)":[0.0,0.0,0.0],"Swapped (MB)":[0.0,0.0,0.0]}}}</JSON>
      </Entry>
      <Entry>
        <Identifier>b</Identifier>
        <Value>47451.2</Value>
        <RawString>48066.52959653146:47289.28167581676:46997.812721834685</RawString>
        <JSON>{"test-run-times":"0.31:0.32:0.31","pts-py":{"format":1,"stop":"fixed","rounds":[0,1,2],"version":"1.32.0","options":{"Model":"mlp.onnx@0a69aa1c3d81","Device":"CPU","Executor":"Standard","Batch":"2","Threads":"1","Shape":"seq:64"},"settings":{"Device":"CPU","Threads":"1","Execution mode":"ORT_SEQUENTIAL","Graph optimization":"ORT_ENABLE_ALL","Concurrent requests":"1","Input shape":"x:2x64x64","Seed":"0","Inputs repeat":"yes"},"details":{"Load time (ms)":3.27535,"First inference (ms)":0.270991,"Warm-up iterations":1051.33,"Items per second":94902.4,"Latency p50 (ms)":0.020609,"Latency p90 (ms)":0.0211191,"Latency p99 (ms)":0.0347954},"peak_memory_mb":78.6,"conditions":{"Other processes' CPU (%)":[0.0,0.0,0.0],"Steal (%)":[0.0,0.0,0.0],"Quota throttling (%)":[0.0,0.0,0.0],"Swapped (MB)":[0.0,0.0,0.0]},"agreement":{"against":"a","cosine":0.9999999999999989,"largest_error":0.0}}}</JSON>
      </Entry>
    </Data>
  </Result>
  <Result>
    <Identifier>py/onnx-1.0.0</Identifier>
    <Title>ONNX Runtime</Title>
    <AppVersion></AppVersion>
    <Arguments>--model mlp.onnx@0a69aa1c3d81 --device cpu --executor standard --batch 2 --threads 1 --shape seq:64</Arguments>
    <Description>Model: mlp.onnx@0a69aa1c3d81 - Device: CPU - Executor: Standard - Batch: 2 - Threads: 1 - Shape: seq:64</Description>
    <Scale>Inference Time Cost (ms)</Scale>
    <Proportion>LIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Parent>897a8a79c441493c38c8acbb878c5eb39bbcd1f0</Parent>
    <Data>
      <Entry>
        <Identifier>a</Identifier>
        <Value>0.0209627</Value>
        <RawString>0.020784158562:0.0211776169:0.020926285625</RawString>
        <JSON>{"test-run-times":"0.31:0.32:0.31","min-result":0.019596,"max-result":1.39547,"pts-py":{"format":1,"stop":"fixed","rounds":[0,1,2],"version":"1.32.0","options":{"Model":"mlp.onnx@0a69aa1c3d81","Device":"CPU","Executor":"Standard","Batch":"2","Threads":"1","Shape":"seq:64"},"settings":{"Device":"CPU","Threads":"1","Execution mode":"ORT_SEQUENTIAL","Graph optimization":"ORT_ENABLE_ALL","Concurrent requests":"1","Input shape":"x:2x64x64","Seed":"0","Inputs repeat":"yes"},"details":{"Load time (ms)":3.39975,"First inference (ms)":0.269812,"Warm-up iterations":1054.67,"Items per second":95413.3,"Latency p50 (ms)":0.020168,"Latency p90 (ms)":0.0207881,"Latency p99 (ms)":0.0352861},"peak_memory_mb":78.5,"conditions":{"Other processes' CPU (%)":[0.0,0.0,0.0],"Steal (%)":[0.0,0.0,0.0],"Quota throttling (%)":[0.0,0.0,0.0],"Swapped (MB)":[0.0,0.0,0.0]}}}</JSON>
      </Entry>
      <Entry>
        <Identifier>b</Identifier>
        <Value>0.0210762</Value>
        <RawString>0.020804497608:0.021146440897:0.021277585957</RawString>
        <JSON>{"test-run-times":"0.31:0.32:0.31","min-result":0.019818,"max-result":0.067337,"pts-py":{"format":1,"stop":"fixed","rounds":[0,1,2],"version":"1.32.0","options":{"Model":"mlp.onnx@0a69aa1c3d81","Device":"CPU","Executor":"Standard","Batch":"2","Threads":"1","Shape":"seq:64"},"settings":{"Device":"CPU","Threads":"1","Execution mode":"ORT_SEQUENTIAL","Graph optimization":"ORT_ENABLE_ALL","Concurrent requests":"1","Input shape":"x:2x64x64","Seed":"0","Inputs repeat":"yes"},"details":{"Load time (ms)":3.27535,"First inference (ms)":0.270991,"Warm-up iterations":1051.33,"Items per second":94902.4,"Latency p50 (ms)":0.020609,"Latency p90 (ms)":0.0211191,"Latency p99 (ms)":0.0347954},"peak_memory_mb":78.6,"conditions":{"Other processes' CPU (%)":[0.0,0.0,0.0],"Steal (%)":[0.0,0.0,0.0],"Quota throttling (%)":[0.0,0.0,0.0],"Swapped (MB)":[0.0,0.0,0.0]},"agreement":{"against":"a","cosine":0.9999999999999989,"largest_error":0.0}}}</JSON>
      </Entry>
    </Data>
  </Result>
</PhoronixTestSuite>
